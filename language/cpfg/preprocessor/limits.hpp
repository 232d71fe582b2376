#pragma once

#include <cstddef>

namespace frond::cpfg {

// For a file together with all that it includes.
inline constexpr std::size_t max_characters = std::size_t{1} << 21;
// The total of macro expansions and macro arguments in a file.
inline constexpr std::size_t max_expanded_characters = std::size_t{1} << 20;
inline constexpr std::size_t max_includes = 100;
inline constexpr std::size_t max_include_depth = 16;
inline constexpr std::size_t max_macro_parameters = 100;
// For parentheses, operators, and macro calls inside macro arguments.
inline constexpr std::size_t max_nesting_depth = 100;
inline constexpr std::size_t max_expression_size = 1000;
// The total instruction count of all productions.
inline constexpr std::size_t max_code_size = std::size_t{1} << 22;

}  // namespace frond::cpfg
