#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "language/source/source_span.hpp"

namespace frond::lsys {

enum class Key : std::uint8_t {
  axiom,
  generations,
  angle,
  right_angle,
  step,
  seed,
  depth,
  decomposition_depth,  // a `depth` that applies to `decompose:`
  define,
  modules,
  ignore,
  consider,
  tropism,
  step_factor,
  width_factor,
  width_unit,
  widest,
  line_width,
  palette,
  background,
  colour_by,
  orbit,
  view,
  turtle,
  printed,
  rank,
  readings,
  bending,
  initial_heading,
  initial_step,
  initial_width,
  initial_colour,
  undrawable,
  draw,
  move,
  variables,
  constants,
  title,
  rules,
  decompose,
  interpret,
  end,
  unsupported
};

// Some keys identify the program that a grammar was written for, which determines its default turtle
// commands.
enum class Dialect : std::uint8_t { lsys, inkscape, houdini, lpy };

struct Setting {
  Key key = Key::title;
  Dialect dialect = Dialect::lsys;
  SourceSpan name;  // as written in the source
  SourceSpan value;
  char32_t separator = U' ';  // after `name`: ':', '=' or a space

  // Throws a GrammarError that names the key, the `expected` value and the actual value.
  [[noreturn]] void throw_value_error(std::string_view expected, std::string_view reason = {}) const;
};

// Returns the setting or heading at the start of the trimmed `statement`, if any.
std::optional<Setting> match_setting(const SourceSpan& statement);

// Returns the name that frond writes for `key`. `key` must not be `decomposition_depth`, which has none.
std::u32string_view get_canonical_name(Key key);

// Whether the value of `key` consists of symbols, so that '#' and '//' in it do not start a comment.
bool has_symbol_value(Key key);
bool is_heading(Key key);
// Whether the value of `key` may contain any character, and therefore extends to the end of the line.
bool has_whole_line_value(Key key);

}  // namespace frond::lsys
