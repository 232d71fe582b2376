#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/checks/checks.hpp"
#include "language/lsys/parser/turtle_table.hpp"
#include "language/source/number_format.hpp"

namespace frond::lsys {
namespace {

std::string format_parameter_count(std::size_t count) {
  return count == 0 ? "no parameters" : format_with_noun(format_count(count), "parameter");
}

// Describes the parameters that the command accepts, or returns nullopt if `symbol_info` has a valid count.
std::optional<std::string_view> describe_expected_parameters(const SymbolInfo& symbol_info) {
  const bool is_parameterless =
      symbol_info.command == Command::turn_around ||
      (symbol_info.command != Command::none && !accepts_amount(symbol_info.command));
  const std::size_t count = symbol_info.parameter_count;
  if (count > 0 && is_parameterless) return "no parameters";
  const bool is_colour_command =
      symbol_info.command == Command::next_colour || symbol_info.command == Command::previous_colour;
  if (is_colour_command && (count == 2 || count > 3)) return "a palette index, or red, green and blue";
  return std::nullopt;
}

class ParameterCountChecker {
 public:
  ParameterCountChecker(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                        const WordParser& word_parser, std::span<const SymbolInfo> alphabet)
      : word_parser_(word_parser),
        alphabet_(alphabet),
        word_positions_(alphabet.size()),
        production_positions_(alphabet.size()),
        is_in_pattern_(alphabet.size()) {
    const auto record_word = [&](const ModuleTokens& word) {
      for (const ModuleToken& token : word)
        word_positions_[token.symbol] = word_positions_[token.symbol].value_or(token.position);
    };
    record_word(axiom);
    for (const ParsedProduction& parsed : productions) {
      record_word(parsed.successor);
      if (!production_positions_[parsed.production.predecessor])
        production_positions_[parsed.production.predecessor] = parsed.production.position;
      for (const ModuleTokens* pattern : {&parsed.left, &parsed.predecessor, &parsed.right}) {
        for (const ModuleToken& token : *pattern) is_in_pattern_[token.symbol] = true;
      }
    }
  }

  void check_word(const ModuleTokens& word, const std::string& owner_description) const {
    for (const ModuleToken& token : word) {
      const SymbolInfo& symbol_info = alphabet_[token.symbol];
      if (const auto expected = describe_expected_parameters(symbol_info)) {
        token.throw_error(fmt::format("'{}' takes {}, but has {} in {}{}", symbol_info.name, *expected,
                                      format_parameter_count(symbol_info.parameter_count), owner_description,
                                      get_comma_hint(token.symbol)));
      }
      // F and F(x) may coexist, because both are valid turtle commands.
      if (symbol_info.command != Command::none || is_in_pattern_[token.symbol]) continue;
      if (const auto other = find_overload(token.symbol, production_positions_)) {
        token.throw_error(fmt::format("'{}' has {} in {}, but its rule on line {} takes {}{}",
                                      symbol_info.name, format_parameter_count(symbol_info.parameter_count),
                                      owner_description, production_positions_[*other]->line,
                                      format_parameter_count(alphabet_[*other].parameter_count),
                                      get_comma_hint(token.symbol)));
      }
    }
  }

  void check_left_side(const ParsedProduction& parsed) const {
    if (parsed.has_weight_as_parameter) check_weight_as_parameter(parsed.predecessor.front());
    for (const ModuleTokens* pattern : {&parsed.left, &parsed.predecessor, &parsed.right}) {
      for (const ModuleToken& token : *pattern) {
        if (word_positions_[token.symbol]) continue;
        if (const auto other = find_overload(token.symbol, word_positions_)) {
          token.throw_error(
              fmt::format("{} can never match: {}{}", parsed.description,
                          describe_parameter_mismatch(alphabet_[token.symbol], alphabet_[*other],
                                                      word_positions_[*other]->line),
                          get_comma_hint(*other)));
        }
        // Probably a misspelt key or module name.
        if (pattern == &parsed.predecessor && pattern->size() > 1) {
          token.throw_error(fmt::format("{} can never match: it is for several symbols, and no word has '{}'",
                                        parsed.description, alphabet_[token.symbol].name));
        }
      }
    }
  }

  // The turtle uses only the first parameter, so a second one has no effect unless a production reads it.
  [[nodiscard]] std::optional<std::string> find_ignored_fraction() const {
    for (std::size_t symbol = 0; symbol < alphabet_.size(); ++symbol) {
      const SymbolInfo& symbol_info = alphabet_[symbol];
      const SourceSpan& digits = word_parser_.get_symbol_entries()[symbol].decimal_comma;
      if (digits.empty() || is_in_pattern_[symbol] || symbol_info.command == Command::none ||
          is_colour_command(symbol_info.command))
        continue;
      return fmt::format(
          "the comma in {} on line {} separates parameters, and '{}' uses only its first; a fraction needs a "
          "decimal point",
          quote_text(digits.text), digits.position.line, symbol_info.name);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::string get_comma_hint(Symbol symbol) const {
    const SourceSpan& digits = word_parser_.get_symbol_entries()[symbol].decimal_comma;
    return digits.empty() ? ""
                          : fmt::format("; the comma in {} separates parameters", quote_text(digits.text));
  }

  using SymbolPositions = std::vector<std::optional<SourcePosition>>;  // indexed by symbol

  // Returns a symbol in `positions` with the same name as `symbol` and another parameter count.
  [[nodiscard]] std::optional<Symbol> find_overload(Symbol symbol, const SymbolPositions& positions) const {
    for (const Symbol other : word_parser_.find_symbols(word_parser_.get_name(symbol))) {
      if (other != symbol && positions[other]) return other;
    }
    return std::nullopt;
  }

  void check_weight_as_parameter(const ModuleToken& predecessor) const {
    if (word_parser_.find_symbols(word_parser_.get_name(predecessor.symbol)).size() == 1) return;
    predecessor.throw_error(fmt::format(
        "'{}' has parameters elsewhere, so this number could be one or a weight; write a condition such as "
        "': x == 1', or put the weight after the successor",
        alphabet_[predecessor.symbol].name));
  }

  const WordParser& word_parser_;
  std::span<const SymbolInfo> alphabet_;
  SymbolPositions word_positions_;        // first occurrence in the axiom or a successor
  SymbolPositions production_positions_;  // first production for each symbol
  std::vector<bool> is_in_pattern_;       // occurs in a predecessor or context
};

}  // namespace

std::string describe_parameter_mismatch(const SymbolInfo& expected, const SymbolInfo& actual,
                                        std::uint32_t line) {
  return fmt::format("its '{}' has {}, but the one on line {} has {}", expected.name,
                     format_parameter_count(expected.parameter_count), line,
                     format_parameter_count(actual.parameter_count));
}

void check_parameter_counts(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                            const WordParser& word_parser, std::span<const SymbolInfo> alphabet,
                            std::vector<std::string>& notes) {
  const ParameterCountChecker checker(axiom, productions, word_parser, alphabet);
  for (const ParsedProduction& parsed : productions) checker.check_left_side(parsed);
  checker.check_word(axiom, "the axiom");
  for (const ParsedProduction& parsed : productions) checker.check_word(parsed.successor, parsed.description);
  if (const auto note = checker.find_ignored_fraction()) notes.push_back(*note);
}

}  // namespace frond::lsys
