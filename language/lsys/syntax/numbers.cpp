#include "language/lsys/syntax/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "language/expression/constant_folding.hpp"
#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

// True for "pi/2", false for "0.4*180/pi".
bool is_in_radians(const SourceSpan& value) {
  const SourceSpan rest = value.subspan(value.text.find_first_not_of(U"0123456789.*+-( "));
  const std::u32string_view name = rest.first(get_identifier_length(rest)).text;
  return name == U"pi" || name == U"π";
}

}  // namespace

SourceSpan strip_degree_unit(const SourceSpan& value) {
  constexpr std::array<std::u32string_view, 3> units{U"°", U"deg", U"degrees"};
  for (const std::u32string_view unit : units) {
    const std::size_t start = value.size() - std::min(value.size(), unit.size());
    const SourceSpan number = value.first(start).trim_spaces();
    const bool is_separate_unit =
        !is_letter(unit.front()) || parse_number(number.text);  // false for "turn_deg"
    if (is_separate_unit && starts_with_ignoring_case(value.subspan(start).text, unit)) return number;
  }
  return value;
}

double read_number(const Setting& setting, const SourceSpan& text, const ExpressionScope& scope,
                   std::string_view expected, SyntaxTree* tree) {
  if (text.empty()) setting.throw_value_error(expected);
  if (const auto number = parse_number(text.text)) {
    if (!fits_float(*number)) setting.throw_value_error(expected, "it is too large");
    return *number;
  }
  try {
    Uniform constant = evaluate_constant(text, scope);
    if (tree != nullptr) *tree = std::move(constant.tree);
    return constant.value;
  } catch (const GrammarError& error) {
    setting.throw_value_error(expected, error.what());
  }
}

std::uint64_t read_integer(const Setting& setting, const ExpressionScope& scope, std::uint64_t min_value,
                           std::uint64_t max_value, SyntaxTree* tree) {
  const std::string expected = fmt::format("an integer from {} to {}", min_value, max_value);
  const SourceSpan text = setting.value.strip_quotes();
  auto number = parse_number<std::uint64_t>(text.text);
  // Rejects "1.000", which may mean 1 or 1000.
  if (!number && !parse_number(text.text)) {
    constexpr double max_exact_double = 0x1p53;
    const double value = read_number(setting, text, scope, expected, tree);
    if (value >= 0 && value <= max_exact_double && value == std::floor(value))
      number = static_cast<std::uint64_t>(value);
  }
  if (!number || *number < min_value || *number > max_value) setting.throw_value_error(expected);
  return *number;
}

double read_degrees(const Setting& setting, const ExpressionScope& scope, SyntaxTree* tree) {
  constexpr std::string_view expected = "a finite number of degrees";
  const SourceSpan value = setting.value.strip_quotes();
  if (is_in_radians(value)) setting.throw_value_error(expected, "that reads as radians");
  return read_number(setting, strip_degree_unit(value), scope, expected, tree);
}

double read_positive_number(const Setting& setting, const ExpressionScope& scope, SyntaxTree* tree) {
  constexpr std::string_view expected = "a positive number";
  const double number = read_number(setting, setting.value.strip_quotes(), scope, expected, tree);
  if (static_cast<float>(number) <= 0) setting.throw_value_error(expected);
  return number;
}

}  // namespace frond::lsys
