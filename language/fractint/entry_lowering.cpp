#include "language/fractint/entry_lowering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "frond/render_settings.hpp"
#include "language/fractint/byte_strings.hpp"
#include "language/fractint/tokeniser.hpp"

namespace frond::fractint {
namespace {

constexpr std::int32_t initial_colour_index = 15;

enum class HeadingKind : std::uint8_t { neither, in_steps, in_degrees };

struct CommandMapping {
  char character;
  Command command;
  HeadingKind heading = HeadingKind::neither;
};

constexpr auto command_table =
    std::to_array<CommandMapping>({{'F', Command::draw, HeadingKind::in_steps},
                                   {'G', Command::move, HeadingKind::in_steps},
                                   {'+', Command::turn_left, HeadingKind::in_steps},
                                   {'-', Command::turn_right, HeadingKind::in_steps},
                                   {'|', Command::turn_around, HeadingKind::in_steps},
                                   {'D', Command::draw, HeadingKind::in_degrees},
                                   {'M', Command::move, HeadingKind::in_degrees},
                                   {'\\', Command::turn_left, HeadingKind::in_degrees},
                                   {'/', Command::turn_right, HeadingKind::in_degrees},
                                   {'!', Command::mirror},
                                   {'@', Command::scale_step},
                                   {'C', Command::next_colour},
                                   {'<', Command::add_colour},
                                   {'>', Command::subtract_colour},
                                   {'[', Command::push},
                                   {']', Command::pop}});

std::size_t to_byte_index(char character) { return static_cast<unsigned char>(character); }

// A summary of all tokens in an entry.
struct TokenUsage {
  std::bitset<256> characters;
  std::set<std::string_view> numbered_tokens;  // stops growing beyond max_alphabet_size
  bool may_skip_colour_zero = false;           // the colour index may reach or jump over 0

  void add_tokens(std::span<const Token> tokens) {
    for (const Token& token : tokens) {
      characters.set(to_byte_index(token.get_character()));
      if (!token.has_number()) continue;
      if (token.get_character() != 'C' && numbered_tokens.size() <= max_alphabet_size)
        numbered_tokens.insert(token.text);
      if (token.is_colour())
        may_skip_colour_zero |= token.get_character() == 'C' ? token.value == 0 : token.value > 1;
    }
  }

  [[nodiscard]] bool has_any_character(std::string_view candidates) const {
    return std::ranges::any_of(candidates,
                               [&](char character) { return characters[to_byte_index(character)]; });
  }
  [[nodiscard]] bool has_step_along(HeadingKind heading) const {
    return has_any_character(heading == HeadingKind::in_steps ? "FG" : "DM");
  }
};

// Assigns symbols to tokens. If the alphabet has the capacity, each token such as "@2" is a distinct symbol,
// since a grammar without parameters is far faster.
class SymbolEncoder {
 public:
  SymbolEncoder(const TokenUsage& usage, int turns_per_circle, std::vector<SymbolInfo>& alphabet)
      : usage_(usage),
        turns_per_circle_(turns_per_circle),
        fits_alphabet_(usage.characters.count() + usage.numbered_tokens.size() <= max_alphabet_size),
        alphabet_(alphabet) {
    alphabet_.reserve(usage.characters.count() + usage.numbered_tokens.size());
  }

  void encode_word(std::span<const Token> tokens, Symbols& word, std::vector<Expression>& arguments) {
    word.reserve(tokens.size());
    for (const Token& token : tokens) {
      word.push_back(intern_symbol(token));
      if (takes_parameter(token)) arguments.push_back({{op_number, 0, static_cast<float>(token.value)}});
    }
  }

  // There are only 256 bytes minus the lower-case letters, so the alphabet cannot overflow.
  Symbol intern_symbol(const Token& token) {
    const bool is_keyed_by_character = !token.has_number() || takes_parameter(token);
    std::optional<Symbol>& symbol = is_keyed_by_character
                                        ? symbols_by_character_.at(to_byte_index(token.get_character()))
                                        : symbols_by_text_[token.text];
    if (!symbol) {
      symbol = static_cast<Symbol>(alphabet_.size());
      alphabet_.push_back(make_symbol_info(token));
    }
    return *symbol;
  }

 private:
  // 'C' always needs a parameter: a default_argument adds to the colour index, and only a parameter sets it.
  [[nodiscard]] bool takes_parameter(const Token& token) const {
    return token.get_character() == 'C' || (!fits_alphabet_ && token.has_number());
  }

  [[nodiscard]] SymbolInfo make_symbol_info(const Token& token) const {
    if (!is_printable_ascii(token.get_character()))
      return {fmt::format("\\x{:02X}", to_byte_index(token.get_character()))};
    SymbolInfo symbol_info{std::string(takes_parameter(token) ? token.text.substr(0, 1) : token.text)};
    symbol_info.parameter_count = takes_parameter(token) ? 1 : 0;
    const auto* const mapping =
        std::ranges::find(command_table, token.get_character(), &CommandMapping::character);
    if (mapping == command_table.end()) return symbol_info;
    // Turning a heading that no step uses has no effect.
    if (mapping->heading != HeadingKind::neither && !usage_.has_step_along(mapping->heading))
      return symbol_info;

    symbol_info.command = mapping->command;
    symbol_info.is_edge = token.is_one_of("FDM");
    symbol_info.uses_second_heading =
        mapping->heading == HeadingKind::in_degrees && usage_.has_step_along(HeadingKind::in_steps);
    if (token.has_number() && !takes_parameter(token)) symbol_info.default_argument = token.value;
    if (token.get_character() == '|' && turns_per_circle_ % 2 == 1)
      symbol_info.default_argument = 180.0 * (turns_per_circle_ - 1) / turns_per_circle_;
    return symbol_info;
  }

  const TokenUsage& usage_;
  int turns_per_circle_;
  bool fits_alphabet_;
  std::vector<SymbolInfo>& alphabet_;
  std::array<std::optional<Symbol>, 256> symbols_by_character_{};
  std::map<std::string_view, std::optional<Symbol>> symbols_by_text_;
};

using IntensityLevels = std::array<std::uint8_t, 5>;

constexpr auto grey_levels =
    std::to_array<std::uint8_t>({0, 20, 32, 44, 56, 68, 80, 96, 112, 128, 144, 160, 180, 200, 224, 252});
constexpr auto hue_rings = std::to_array<IntensityLevels>({{0, 64, 124, 188, 252},
                                                           {124, 156, 188, 220, 252},
                                                           {180, 196, 216, 232, 252},
                                                           {0, 28, 56, 84, 112},
                                                           {56, 68, 84, 96, 112},
                                                           {80, 88, 96, 104, 112},
                                                           {0, 16, 32, 48, 64},
                                                           {32, 40, 48, 56, 64},
                                                           {44, 48, 52, 60, 64}});
constexpr int hue_count = 24;

Colour make_colour_from_bits(unsigned bits, std::uint8_t off, std::uint8_t on) {
  const auto compute_channel = [&](unsigned bit) { return (bits & bit) != 0 ? on : off; };
  return {compute_channel(4), compute_channel(2), compute_channel(1)};
}

// Red rises from hue 0 to 4 and falls from 12 to 16. Green and blue are offset by 8 and 16 hues.
Colour make_colour_from_hue(int hue, const IntensityLevels& levels) {
  const auto compute_channel = [&](int phase_offset) {
    const int phase = (hue + hue_count - phase_offset) % hue_count;
    return levels.at(static_cast<std::size_t>(std::clamp(std::min(phase, 16 - phase), 0, 4)));
  };
  return {compute_channel(0), compute_channel(8), compute_channel(16)};
}

// The default VGA palette. Index 0 is the background.
std::vector<Colour> make_vga_palette() {
  constexpr Colour brown{168, 84, 0};
  std::vector<Colour> palette;
  palette.reserve(palette_size);
  for (unsigned bits = 0; bits < 8; ++bits)
    palette.push_back(bits == 6 ? brown : make_colour_from_bits(bits, 0, 168));
  for (unsigned bits = 0; bits < 8; ++bits) palette.push_back(make_colour_from_bits(bits, 84, 252));
  for (const std::uint8_t grey : grey_levels) palette.push_back({grey, grey, grey});
  for (const IntensityLevels& levels : hue_rings) {
    for (int hue = 0; hue < hue_count; ++hue) palette.push_back(make_colour_from_hue(hue, levels));
  }
  palette.resize(palette_size);
  return palette;
}

void apply_vga_colours(const TokenUsage& usage, ParseResult& result) {
  result.grammar.initial_state.palette_index = initial_colour_index;
  result.render_settings.palette = make_vga_palette();
  result.render_settings.background = result.render_settings.palette.front();
  // Unit increments wrap between 255 and 1. Colours 0 and 255 are both black, so a cyclic palette of 255 is
  // equivalent.
  if (!usage.may_skip_colour_zero) result.render_settings.palette.pop_back();
}

}  // namespace

ParseResult read_entry(const Block& block) {
  ParseResult parse_result;
  parse_result.entry_name = to_printable_text(block.name);
  const ParsedEntry parsed_entry = parse_entry(block, parse_result.notes);

  TokenUsage usage;
  const std::vector<Token> axiom = tokenise_string(parsed_entry.axiom, parse_result.notes);
  usage.add_tokens(axiom);
  std::vector<std::vector<Token>> successors;
  successors.reserve(parsed_entry.productions.size());
  for (const auto& [predecessor, string] : parsed_entry.productions) {
    usage.characters.set(to_byte_index(predecessor));
    usage.add_tokens(successors.emplace_back(tokenise_string(string, parse_result.notes)));
  }

  Grammar& grammar = parse_result.grammar;
  SymbolEncoder encoder(usage, parsed_entry.turns_per_circle, grammar.alphabet);
  encoder.encode_word(axiom, grammar.axiom, grammar.axiom_arguments);
  grammar.axiom_position = parsed_entry.axiom.position;
  grammar.productions.reserve(successors.size());
  for (auto successor = successors.begin(); const auto& [predecessor, string] : parsed_entry.productions) {
    Production production{encoder.intern_symbol({{&predecessor, 1}}), {}, string.position};
    encoder.encode_word(*successor++, production.successor, production.arguments);
    grammar.productions.push_back(std::move(production));
  }
  std::ranges::sort(grammar.productions, {}, [](const Production& production) {
    return std::pair(production.position.line, production.position.column);
  });
  grammar.angle_degrees = 360.0 / parsed_entry.turns_per_circle;
  grammar.initial_state.heading_degrees = -90;
  if (usage.has_any_character("C<>")) apply_vga_colours(usage, parse_result);
  return parse_result;
}

}  // namespace frond::fractint
