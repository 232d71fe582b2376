#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/lsys/syntax/keys.hpp"

// Edits single values in a `.lsys` text, preserving its comments, key aliases and layout. These functions
// throw GrammarError if the text cannot be split into statements.
namespace frond::lsys {

struct TextRange {
  std::size_t start = 0;
  std::size_t end = 0;  // exclusive
};

// Returns the `/* */` comments of `text` in order, except whole-line ones. `normalised` is
// normalise_text(text).
std::vector<TextRange> find_block_comments(std::u32string_view text, std::u32string_view normalised);

struct ValueExpression {
  std::string text;  // without comments
  TextRange range;
};

// The values that are written as expressions, so that replacing one by a number would lose information.
struct ValueExpressions {
  std::map<Key, ValueExpression> settings;           // generations, angle, seed, line width and orbit
  std::map<std::string, ValueExpression> constants;  // a ranged constant only if it uses another
};

ValueExpressions find_value_expressions(std::u32string text);

// update_setting and update_constant preserve a replaced expression in a comment: `3 /* was ceil(t) */`.

// Sets `key` to `value`, on a new line if `text` lacks the key. An empty `value` removes the key.
std::u32string update_setting(std::u32string text, Key key, std::string_view value);

// `constant.range` must be the range declared in `text`. Widens that range if `constant.value` is outside it.
std::u32string update_constant(std::u32string text, const Constant& constant);

// Formats a value for `palette` or `background`.
std::string format_colours(std::span<const Colour> colours);

// Formats a value for `orbit`.
std::string format_orbit(Orbit orbit);

// Formats a value for `colour by`; empty if the turtle sets the colours.
std::string_view format_colouring(Colouring colouring);

}  // namespace frond::lsys
