#include "language/lsys/parser/lpy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/parser/production_parser.hpp"
#include "language/lsys/parser/unkeyed_lines.hpp"

namespace frond::lsys {
namespace {

constexpr double lpy_angle_degrees = 60;

struct PredefinedModule {
  std::u32string_view name;
  std::string_view symbol{};  // the equivalent frond symbol, if any
};

// Matched in order, so a name precedes any name that is its prefix.
constexpr auto predefined_modules = std::to_array<PredefinedModule>({{U"LeftReflection"},
                                                                     {U"UpReflection"},
                                                                     {U"HeadingReflection"},
                                                                     {U"Left", "+"},
                                                                     {U"Right", "-"},
                                                                     {U"Up", "^"},
                                                                     {U"Down", "&"},
                                                                     {U"RollL", "/"},
                                                                     {U"RollR", "\\"},
                                                                     {U"TurnAround", "|"},
                                                                     {U"SB", "["},
                                                                     {U"EB", "]"},
                                                                     {U"BP", "{"},
                                                                     {U"PP", "."},
                                                                     {U"EP", "}"},
                                                                     {U"Sphere", "@O"},
                                                                     {U"Circle", "@o"},
                                                                     {U"SetWidth", "!"},
                                                                     {U"SetColor", ";"},
                                                                     {U"IncColor", ";"},
                                                                     {U"DecColor"},
                                                                     {U"IncWidth"},
                                                                     {U"DecWidth"},
                                                                     {U"nF"},
                                                                     {U"RollToVert"},
                                                                     {U"MoveTo"},
                                                                     {U"MoveRel"},
                                                                     {U"SetHead"},
                                                                     {U"EulerAngles"},
                                                                     {U"Pinpoint"},
                                                                     {U"LineTo"},
                                                                     {U"LineRel"},
                                                                     {U"OLineTo"},
                                                                     {U"OLineRel"},
                                                                     {U"Box"},
                                                                     {U"Quad"},
                                                                     {U"StartGC"},
                                                                     {U"EndGC"},
                                                                     {U"surface"},
                                                                     {U"SetContour"},
                                                                     {U"SetGuide"},
                                                                     {U"Sweep"},
                                                                     {U"Frame"},
                                                                     {U"Arrow"},
                                                                     {U"SectionResolution"},
                                                                     {U"InterpolateColors"},
                                                                     {U"iRollL"},
                                                                     {U"iRollR"},
                                                                     {U"Texture"}});

std::optional<Setting> match_angle_call(const SourceSpan& line) {
  constexpr std::u32string_view function_name = U"setAngleIncrement";
  const std::size_t offset = line.text.find(function_name);
  if (offset == npos) return std::nullopt;
  const SourceSpan arguments = line.subspan(offset + function_name.size()).trim_spaces();
  const std::size_t close_offset = arguments.find_outside_parentheses(U")", 1);
  if (arguments.peek(0) != U'(' || close_offset == npos) return std::nullopt;
  const SourceSpan rest = arguments.subspan(close_offset + 1).trim_spaces();
  if (!rest.empty() && rest.peek(0) != U'#') return std::nullopt;
  return Setting{Key::angle, Dialect::lsys, line.subspan(offset).first(function_name.size()),
                 arguments.first(close_offset).subspan(1).trim_spaces()};
}

void reject_predefined_modules(const SourceSpan& word, const ModuleNameLexer& lexer) {
  const std::u32string masked = lexer.mask_names_and_parameters(word);
  for (std::size_t offset = 0; offset + 1 < masked.size(); ++offset) {
    if (!is_letter(masked[offset]) || !is_letter(masked[offset + 1])) continue;
    const std::u32string_view rest = std::u32string_view(masked).substr(offset);
    for (const auto& [name, symbol] : predefined_modules) {
      if (!rest.starts_with(name)) continue;
      word.subspan(offset).throw_error(
          fmt::format("{} is a predefined module of L-Py that frond does not read{}", quote_text(name),
                      symbol.empty() ? "" : fmt::format("; write '{}'", symbol)));
    }
  }
}

// Returns an empty string if frond and L-Py draw the symbol identically.
std::string_view describe_lpy_difference(const SymbolInfo& symbol_info) {
  const bool has_parameters = symbol_info.parameter_count > 0;
  const bool is_lsys_command =
      symbol_info.name.size() == 1 &&
      is_one_of(static_cast<unsigned char>(symbol_info.name.front()), lpy_inert_symbols);
  if (is_lsys_command && symbol_info.command == Command::none) return "does nothing, as in L-Py";
  if (has_parameters && (symbol_info.command == Command::sphere || symbol_info.command == Command::disc))
    return "takes a diameter here, and a radius in L-Py";
  if (!has_parameters && symbol_info.command == Command::decrease_width)
    return "scales the width here, and subtracts 1 from it in L-Py";
  if (symbol_info.parameter_count == 2 && symbol_info.name == "F")
    return "does not taper here, as it does in L-Py";
  return {};
}

}  // namespace

bool is_lpy_context_call(const SourceSpan& line) { return line.text.starts_with(U"context()."); }

void adapt_lpy_statements(StatementTable& statements) {
  std::erase_if(statements.unkeyed_lines, [&](const SourceSpan& line) {
    const auto angle = match_angle_call(line);
    if (angle && statements.settings.emplace(Key::angle, *angle).second) return true;
    if (is_code_line(line))
      line.throw_error(
          fmt::format("this is an L-Py model, and frond does not run its Python: {}", quote_text(line.text)));
    return false;
  });
  for (ProductionText& production : statements.productions) {
    production.rank = production.rank.value_or(context_free_rank);
    if (production.successor.size() == 1 && production.successor.front().text == U"*")
      production.successor.front() = production.successor.front().first(0);
  }
}

void reject_lpy_modules(const StatementTable& statements, const ModuleNameLexer& lexer) {
  if (const Setting* axiom = statements.find_setting(Key::axiom))
    reject_predefined_modules(axiom->value, lexer);
  for (const ProductionText& production : statements.productions) {
    for (const SourceSpan& pattern : {production.left, production.predecessor, production.right})
      reject_predefined_modules(pattern, lexer);
    for (const SourceSpan& line : production.successor) reject_predefined_modules(line, lexer);
  }
}

void apply_lpy_defaults(const StatementTable& statements, Grammar& grammar, std::vector<std::string>& notes) {
  grammar.default_angle_degrees = lpy_angle_degrees;
  if (!grammar.generations) {
    grammar.generations = 1;
    notes.emplace_back("there is no 'derivation length', so it is 1, as in L-Py");
  }
  if (statements.find_setting(Key::decomposition_depth) == nullptr) grammar.decomposition_depth = 1;
}

void note_lpy_differences(const StatementTable& statements, const Grammar& grammar,
                          std::vector<std::string>& notes) {
  if (!statements.is_lpy) {
    const Setting* generations = statements.find_setting(Key::generations);
    if (statements.has_lpy_heading && generations != nullptr &&
        generations->name.text == U"derivation length" && !grammar.angle_degrees &&
        uses_default_angle(grammar)) {
      notes.emplace_back(
          "L-Py's default angle of 60 degrees does not apply: an L-Py model has 'Axiom:', '-->' and "
          "'endlsystem'");
    }
    return;
  }
  for (const SymbolInfo& symbol_info : grammar.alphabet) {
    const std::string_view difference = describe_lpy_difference(symbol_info);
    if (difference.empty()) continue;
    std::string note = fmt::format("'{}' {}", symbol_info.name, difference);
    if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
  }
}

void reject_produce_statements(const StatementTable& statements, const ModuleNameLexer& lexer) {
  for (const ProductionText& production : statements.productions) {
    if (!statements.has_lpy_heading && production.arrow.text != U":") continue;
    for (const SourceSpan& line : production.successor) {
      const SourceSpan keyword = line.first(line.text.find_first_of(U" (["));
      if (keyword.text != U"produce" && keyword.text != U"nproduce") continue;
      if (lexer.peek_name(line).size() == keyword.size()) continue;  // a declared module
      keyword.throw_error(fmt::format(
          "{} is a statement of L-Py, whose Python frond does not run; write 'A --> B' for 'A: produce B'",
          quote_text(keyword.text)));
    }
  }
}

}  // namespace frond::lsys
