#include "language/lsys/parser/defines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "language/expression/constant_folding.hpp"
#include "language/lsys/syntax/numbers.hpp"
#include "language/source/decimal.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

constexpr std::string_view define_usage =
    "a name and a value, as in 'ratio = 0.7' or 'ratio = 0.7 in 0.5..0.9'";

std::pair<double, double> parse_slider_range(const SourceSpan& text, const ExpressionScope& scope) {
  const std::size_t dots_offset = text.text.find(U"..");
  if (dots_offset == npos || text.peek(dots_offset + 2) == U'.')
    text.throw_error("expected a range such as '0.5..0.9'");
  const double min_value = evaluate_constant(text.first(dots_offset), scope).value;
  const double max_value = evaluate_constant(text.subspan(dots_offset + 2), scope).value;
  if (min_value >= max_value) text.throw_error("a range's minimum must be less than its maximum");
  return {min_value, max_value};
}

DefineText split_define(const SourceSpan& text) {
  const SourceSpan name = text.first(get_identifier_length(text));
  SourceSpan value = text.subspan(name.size());
  if (!name.empty() && value.peek(0) == U'(') value.throw_error("macros with arguments are not supported");
  const bool has_separator = is_one_of(value.peek(0), U" =");
  value = value.trim_spaces();
  if (value.peek(0) == U'=') value = value.subspan(1).trim_spaces();
  if (text.peek(0) == U'{') text.throw_error("tables and statement blocks ('{ ... }') are not supported");
  if (is_digit(text.peek(0)) && parse_number(text.text))
    text.throw_error(fmt::format("expected {}; {}", define_usage, decimal_comma_error));
  if (name.empty() || value.empty() || !has_separator)
    text.throw_error(fmt::format("expected {}", define_usage));

  constexpr std::u32string_view range_keyword = U" in ";
  const std::size_t keyword_offset = value.text.find(range_keyword);
  if (keyword_offset == npos) return {name, value, std::nullopt};
  return {name, value.first(keyword_offset).trim_spaces(),
          value.subspan(keyword_offset + range_keyword.size()).trim_spaces()};
}

Constant evaluate_define(const DefineText& define, const ConstantValues& overrides, ExpressionScope& scope) {
  const auto& [name, value, range] = define;
  if (scope.constants.contains(name.text))
    name.throw_error(fmt::format("{} is already defined", quote_text(name.text)));
  Uniform definition = evaluate_constant(value, scope);
  Constant constant{
      .name = to_utf8(name.text), .value = definition.value, .definition = std::move(definition.tree)};
  if (range) {
    const auto [min_value, max_value] = constant.range.emplace(parse_slider_range(*range, scope));
    // An override may put a constant, and those that depend on it, outside the slider range.
    if (overrides.empty() && (constant.value < min_value || constant.value > max_value)) {
      value.throw_error(fmt::format("{} is outside its range, {}..{}", constant.value, min_value, max_value));
    }
  }
  if (const auto override_entry = overrides.find(constant.name); override_entry != overrides.end()) {
    if (!fits_float(override_entry->second))
      name.throw_error(fmt::format("the value given for {} is not finite", quote_text(name.text)));
    constant.value = override_entry->second;
    constant.definition.clear();
  }
  scope.add_constant(name.text, constant.value);
  return constant;
}

void reject_unknown_overrides(const ConstantValues& overrides, const std::vector<Constant>& constants) {
  for (const auto& [name, value] : overrides) {
    if (std::ranges::count(constants, name, &Constant::name) > 0) continue;
    const auto names = std::views::transform(constants, &Constant::name);
    throw GrammarError(
        {{},
         fmt::format("unknown constant {}; the grammar defines {}", quote_text(decode_text(name)),
                     names.empty() ? "none" : fmt::format("'{}'", fmt::join(names, "', '")))});
  }
}

}  // namespace

std::vector<DefineText> split_defines(const StatementTable& statements) {
  std::vector<DefineText> defines;
  for (const Setting& setting : statements.defines) {
    if (setting.value.empty()) setting.throw_value_error(define_usage);
    for (const SourceSpan& text : setting.value.split(U",;")) defines.push_back(split_define(text));
  }
  return defines;
}

std::vector<Constant> evaluate_defines(const StatementTable& statements, const ConstantValues& overrides,
                                       ExpressionScope& scope) {
  std::vector<Constant> constants;
  for (const DefineText& define : split_defines(statements))
    constants.push_back(evaluate_define(define, overrides, scope));
  reject_unknown_overrides(overrides, constants);
  return constants;
}

}  // namespace frond::lsys
