#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "frond/render_settings.hpp"
#include "language/cpfg/lowering/alphabet.hpp"
#include "language/cpfg/parser/view_parser.hpp"
#include "language/grammar/grammar.hpp"

namespace frond::cpfg {

// Sets the axiom, the productions and the related DialectOptions of `grammar`.
void lower_productions(const ParsedModel& model, const Alphabet& alphabet, Grammar& grammar, NoteList& notes);

// Sets the alphabet, angle, initial turtle state, tropism and `undrawable_reason` of `grammar`.
void lower_turtle_commands(const ParsedModel& model, const Alphabet& alphabet, const ViewSettings& view,
                           Grammar& grammar, NoteList& notes);

// 256 RGB triples, of which the first is the background.
inline constexpr std::size_t colour_map_bytes = 768;

// Sets the palette, width unit and orbit of `grammar`. Its alphabet must already be set.
RenderSettings lower_render_settings(const ViewSettings& view, const std::optional<std::string>& colour_map,
                                     Grammar& grammar);

}  // namespace frond::cpfg
