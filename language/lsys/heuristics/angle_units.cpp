#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <numbers>
#include <optional>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/heuristics/heuristics.hpp"
#include "language/lsys/parser/defines.hpp"
#include "language/lsys/syntax/numbers.hpp"
#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

constexpr double degrees_per_radian = 180 / std::numbers::pi;

// Whether `text` is a literal with at least `min_decimals` decimals that approximates a common angle in
// radians.
bool is_radian_literal(const SourceSpan& text, std::size_t min_decimals) {
  const std::size_t decimal_count = text.subspan(text.text.find_first_of(U".,")).subspan(1).size();
  if (decimal_count < min_decimals) return false;
  const auto number = parse_number(text.text);
  if (!number || std::abs(*number) > 6.3) return false;
  const double degrees = std::abs(*number) * degrees_per_radian;
  // The tolerance allows for truncated literals, except with two decimals, where that gives false positives.
  const double tolerance =
      (decimal_count > 2 ? std::max(std::pow(10.0, -static_cast<double>(decimal_count)), 1e-6) : 0.005) *
      degrees_per_radian;
  return degrees > 9 && std::ranges::any_of(std::array{5.0, 18.0, 22.5}, [&](double unit) {
           return std::abs(std::remainder(degrees, unit)) <= tolerance;
         });
}

// Whether `text` is a non-integer so small that, in degrees, a branch such as "[+F]" would overlap its
// parent.
bool is_radian_branch_angle(const SourceSpan& text, std::span<const ParsedProduction> productions,
                            std::span<const SymbolInfo> alphabet) {
  const double angle = std::abs(parse_number(text.text).value_or(0));
  if (angle == std::floor(angle) || angle > std::numbers::pi / 2) return false;

  return std::ranges::any_of(productions, [&](const ParsedProduction& production) {
    const ModuleTokens& word = production.successor;
    for (std::size_t index = 2; index < word.size(); ++index) {
      if (alphabet[word[index - 2].symbol].command == Command::push &&
          is_default_rotation(alphabet[word[index - 1].symbol]) &&
          !is_rotation(alphabet[word[index].symbol].command))
        return true;
    }
    return false;
  });
}

// The factors of an expression that indicate its angle unit.
struct UnitFactors {
  bool multiplies_by_pi = false;
  bool divides_by_pi = false;
  bool multiplies_by_half_turn = false;  // 180, 360 or 57.3: a conversion to degrees
  bool has_inverse_function = false;     // asin, acos or atan, which return degrees

  [[nodiscard]] bool is_radians() const {
    return multiplies_by_pi && !divides_by_pi && !multiplies_by_half_turn;
  }

  void merge_operand(const UnitFactors& operand, bool is_divisor) {
    multiplies_by_pi |= is_divisor ? operand.divides_by_pi : operand.multiplies_by_pi;
    divides_by_pi |= is_divisor ? operand.multiplies_by_pi : operand.divides_by_pi;
    multiplies_by_half_turn |= !is_divisor && operand.multiplies_by_half_turn;
    has_inverse_function |= operand.has_inverse_function;
  }
};

UnitFactors get_literal_factors(double value) {
  const auto is_near = [value](double expected, double tolerance) {
    return std::abs(value - expected) <= tolerance;
  };
  return {.multiplies_by_pi = is_near(std::numbers::pi, 0.002) || is_near(2 * std::numbers::pi, 0.004),
          .multiplies_by_half_turn = is_near(180, 0) || is_near(360, 0) || is_near(degrees_per_radian, 0.01)};
}

class RadianChecker {
 public:
  RadianChecker(std::span<const SymbolInfo> alphabet, bool is_python)
      : alphabet_(alphabet), is_python_(is_python), radian_parameters_(alphabet.size()) {}

  void add_constant(const DefineText& define) {
    UnitFactors factors = check_expression(define.value);
    factors.multiplies_by_pi |= is_radian_literal(define.value, 3);
    constants_.push_back(factors);
    scope_.add_constant(define.name.text, 0);
  }

  void check_angle(const SourceSpan& angle) {
    if (check_expression(angle).is_radians() || is_radian_literal(angle, 3)) record_finding(angle);
  }

  // Checks the arguments of `modules`, and records which parameters receive radians for later
  // check_production calls.
  void check_word(std::span<const ModuleToken> modules, std::span<const SourceSpan> arguments) {
    auto argument = arguments.begin();
    for (const ModuleToken& token : modules) {
      const SymbolInfo& symbol_info = alphabet_[token.symbol];
      for (std::size_t index = 0; index < symbol_info.parameter_count; ++index, ++argument) {
        if (index == 0 && is_rotation(symbol_info.command)) {
          check_angle(*argument);
        } else if (check_expression(*argument).is_radians()) {
          radian_parameters_[token.symbol].set(index);
        }
      }
    }
  }

  void check_production(const ParsedProduction& production) {
    scope_.parameters = production.parameter_names;
    parameters_.clear();
    for (const ModuleTokens* pattern : {&production.left, &production.predecessor, &production.right}) {
      for (const ModuleToken& token : *pattern) {
        for (std::size_t index = 0; index < alphabet_[token.symbol].parameter_count; ++index)
          parameters_.push_back({.multiplies_by_pi = radian_parameters_[token.symbol][index]});
      }
    }
    for (const SourceSpan& text : production.selection_texts) check_expression(text);
    check_word(production.successor, production.argument_texts);
  }

  [[nodiscard]] const std::optional<SourceSpan>& get_finding() const { return finding_; }

  void record_finding(const SourceSpan& text) {
    if (!finding_) finding_ = text;
  }

 private:
  UnitFactors check_expression(const SourceSpan& text) {
    const auto factors = reduce_tree<UnitFactors>(
        parse_expression(text, scope_), [&](const SyntaxNode& node, std::span<const UnitFactors> operands) {
          return check_node(node, operands, text);
        });
    if (factors.has_inverse_function && factors.divides_by_pi) record_finding(text);
    return factors;
  }

  UnitFactors check_node(const SyntaxNode& node, std::span<const UnitFactors> operands,
                         const SourceSpan& text) {
    const Operation operation = node.operation;
    if (operation == op_variable) return parameters_[node.index];
    if (operation == op_uniform) return constants_[node.index];
    if (operands.empty()) return get_literal_factors(node.number);
    UnitFactors factors;
    for (const UnitFactors& operand : operands)
      factors.merge_operand(operand, operation == op_divide && &operand == &operands.back());
    const bool is_inverse =
        operation == op_asin || operation == op_acos || operation == op_atan || operation == op_atan2;
    if (!is_inverse && operation != op_sin && operation != op_cos && operation != op_tan) return factors;
    if (is_python_ || (!is_inverse && factors.is_radians()))
      record_finding(text.first(node.end).subspan(node.begin).trim_spaces());
    return {.has_inverse_function = is_inverse};
  }

  std::span<const SymbolInfo> alphabet_;
  bool is_python_;  // Python's trigonometric functions use radians
  std::vector<std::bitset<max_parameters>> radian_parameters_;  // indexed by symbol
  ExpressionScope scope_;
  std::vector<UnitFactors> constants_;
  std::vector<UnitFactors> parameters_;  // of the current production
  std::optional<SourceSpan> finding_;
};

}  // namespace

void note_radian_angles(const StatementTable& statements, const ParsedWord& axiom,
                        std::span<const ParsedProduction> productions, std::span<const SymbolInfo> alphabet,
                        std::vector<std::string>& notes) {
  RadianChecker checker(alphabet, statements.get_dialect() == Dialect::lpy);
  for (const DefineText& define : split_defines(statements)) checker.add_constant(define);
  // Skips an angle with an explicit degree unit.
  if (const Setting* angle = statements.find_setting(Key::angle);
      angle != nullptr &&
      strip_degree_unit(angle->value.strip_quotes()).size() == angle->value.strip_quotes().size()) {
    const SourceSpan value = angle->value.strip_quotes();
    const bool has_decimal_comma = value.contains_any(U",") && parse_number(value.text);
    if (!has_decimal_comma) checker.check_angle(value);
    if (is_radian_literal(value, 2) || is_radian_branch_angle(value, productions, alphabet))
      checker.record_finding(value);
  }
  checker.check_word(axiom.modules, axiom.argument_texts);
  for (const ParsedProduction& production : productions) checker.check_production(production);
  if (const auto& text = checker.get_finding()) {
    notes.push_back(fmt::format(
        "{} on line {} is computed in degrees, but seems written for radians; a half turn is 180, not pi",
        quote_text(text->text), text->position.line));
  }
}

void note_fractint_angle(const StatementTable& statements, std::vector<std::string>& notes) {
  const Setting* angle = statements.find_setting(Key::angle);
  const Setting* axiom = statements.find_setting(Key::axiom);
  if (angle == nullptr || axiom == nullptr || statements.get_dialect() != Dialect::lsys ||
      !std::ranges::all_of(angle->value.text, is_digit))
    return;
  const double division_count = parse_number(angle->value.text).value_or(0);
  const bool has_fractint_productions =
      statements.find_setting(Key::generations) == nullptr &&
      std::ranges::all_of(statements.productions,
                          [](const ProductionText& production) { return production.arrow.text == U"="; });
  const bool has_space_separator = angle->separator == U' ';
  const bool is_transcription =
      has_fractint_productions && !statements.productions.empty() && angle->name.text == U"Angle";
  if (!has_space_separator && !is_transcription) return;
  const bool has_fractint_syntax =
      has_fractint_productions && has_space_separator && axiom->separator == U' ';
  // Fractint accepts 3 to 50. Up to 12 is unusual in degrees, and 25, 30 or 45 is unusual as a divisor.
  const bool is_usual_in_degrees = division_count > 20 && std::fmod(division_count, 5) == 0;
  if (division_count < 3 || division_count > (has_fractint_syntax ? 50 : 12) || is_usual_in_degrees) return;
  notes.push_back(fmt::format(
      "the angle on line {0} is read as {1} degrees; Fractint means 360/{1} by it, so for a Fractint "
      "entry put the lines between 'Name {{' and '}}'",
      angle->name.position.line, division_count));
}

}  // namespace frond::lsys
