#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "language/lsys/syntax/expression_parser.hpp"
#include "language/lsys/syntax/keys.hpp"

namespace frond::lsys {

inline constexpr const char* decimal_comma_error = "a fraction needs a decimal point here, not a comma";

// Removes a trailing "°", "deg" or "degrees".
SourceSpan strip_degree_unit(const SourceSpan& value);

// These accept a number or a constant expression, and otherwise call Setting::throw_value_error. `text` is a
// part of `setting.value`. If the value depends on named constants, they store its expression in `tree`.
double read_number(const Setting& setting, const SourceSpan& text, const ExpressionScope& scope,
                   std::string_view expected, SyntaxTree* tree = nullptr);
std::uint64_t read_integer(const Setting& setting, const ExpressionScope& scope, std::uint64_t min_value,
                           std::uint64_t max_value, SyntaxTree* tree = nullptr);
double read_degrees(const Setting& setting, const ExpressionScope& scope, SyntaxTree* tree = nullptr);
double read_positive_number(const Setting& setting, const ExpressionScope& scope, SyntaxTree* tree = nullptr);

}  // namespace frond::lsys
