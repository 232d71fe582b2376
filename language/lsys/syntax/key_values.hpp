#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "language/grammar/grammar.hpp"
#include "language/source/source_span.hpp"

// The enumerated values of keys, shared by the parser and the printer.
namespace frond::lsys {

template <class Value>
struct NamedValue {
  std::string_view name;
  Value value;
};

inline constexpr auto command_names =
    std::to_array<NamedValue<Command>>({{"none", Command::none},
                                        {"draw", Command::draw},
                                        {"move", Command::move},
                                        {"turn-left", Command::turn_left},
                                        {"turn-right", Command::turn_right},
                                        {"turn-around", Command::turn_around},
                                        {"push", Command::push},
                                        {"pop", Command::pop},
                                        {"pitch-up", Command::pitch_up},
                                        {"pitch-down", Command::pitch_down},
                                        {"roll-left", Command::roll_left},
                                        {"roll-right", Command::roll_right},
                                        {"roll-level", Command::roll_to_horizontal},
                                        {"scale-step", Command::scale_step},
                                        {"thin", Command::decrease_width},
                                        {"thicken", Command::increase_width},
                                        {"next-colour", Command::next_colour},
                                        {"previous-colour", Command::previous_colour},
                                        {"mirror", Command::mirror},
                                        {"set-step", Command::set_step},
                                        {"add-width", Command::add_width},
                                        {"add-colour", Command::add_colour},
                                        {"subtract-colour", Command::subtract_colour},
                                        {"set-elasticity", Command::set_elasticity},
                                        {"add-elasticity", Command::add_elasticity},
                                        {"open-polygon", Command::open_polygon},
                                        {"close-polygon", Command::close_polygon},
                                        {"vertex", Command::vertex},
                                        {"disc", Command::disc},
                                        {"sphere", Command::sphere},
                                        {"cut", Command::cut}});
static_assert(command_names.size() == static_cast<std::size_t>(Command::cut) + 1);

inline constexpr std::string_view no_edge_flag = "no-edge";
inline constexpr std::string_view second_heading_flag = "second-heading";

inline constexpr auto tropism_model_names =
    std::to_array<NamedValue<TropismModel>>({{"book", TropismModel::abop},
                                             {"pitch-and-turn", TropismModel::pitch_and_turn},
                                             {"before-step", TropismModel::before_step}});

// The default, in which the turtle sets the colours, has no name.
inline constexpr auto colouring_names = std::to_array<NamedValue<Colouring>>(
    {{"depth", Colouring::by_depth}, {"position", Colouring::by_position}});

inline constexpr std::string_view literal_option_name = "literal";
inline constexpr auto dialect_option_names = std::to_array<NamedValue<bool DialectOptions::*>>(
    {{"draws-past-cut", &DialectOptions::draws_past_cut},
     {"right-contexts-ignore-brackets", &DialectOptions::right_contexts_ignore_brackets},
     {"contexts-follow-ancestors", &DialectOptions::contexts_follow_ancestors},
     {"inexact-remainders", &DialectOptions::allows_inexact_remainders},
     {"lone-weights-are-chances", &DialectOptions::adds_complement_productions}});

inline bool matches_keyword(const SourceSpan& word, std::string_view name) {
  return std::ranges::equal(word.text, name, {}, to_lower,
                            [](char character) { return static_cast<char32_t>(character); });
}

template <class Value, std::size_t size>
std::optional<Value> find_value_by_name(const SourceSpan& word,
                                        const std::array<NamedValue<Value>, size>& names) {
  for (const auto& [name, value] : names) {
    if (matches_keyword(word, name)) return value;
  }
  return std::nullopt;
}

template <class Value, std::size_t size>
std::string_view get_value_name(Value value, const std::array<NamedValue<Value>, size>& names) {
  return std::ranges::find(names, value, &NamedValue<Value>::value)->name;
}

}  // namespace frond::lsys
