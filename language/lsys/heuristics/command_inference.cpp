#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/heuristics/heuristics.hpp"
#include "language/lsys/parser/lpy.hpp"
#include "language/lsys/parser/production_parser.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

constexpr double turning_bracket_degrees = 45;

struct DefaultCommand {
  std::u32string_view name;
  Command command;
};

constexpr auto default_commands = std::to_array<DefaultCommand>(
    {{U"+", Command::turn_left},    {U"-", Command::turn_right},     {U"|", Command::turn_around},
     {U"[", Command::push},         {U"(", Command::push},           {U"]", Command::pop},
     {U")", Command::pop},          {U"^", Command::pitch_up},       {U"&", Command::pitch_down},
     {U"\\", Command::roll_left},   {U"/", Command::roll_right},     {U"$", Command::roll_to_horizontal},
     {U"\"", Command::scale_step},  {U"!", Command::decrease_width}, {U"#", Command::increase_width},
     {U"'", Command::next_colour},  {U";", Command::next_colour},    {U"`", Command::previous_colour},
     {U"{", Command::open_polygon}, {U"}", Command::close_polygon},  {U".", Command::vertex},
     {U"@O", Command::sphere},      {U"@o", Command::disc},          {U"@c", Command::disc},
     {U"%", Command::cut}});

Command get_default_command(std::u32string_view name, Dialect dialect) {
  if (dialect == Dialect::houdini) {
    if (name == U"+") return Command::turn_right;
    if (name == U"-") return Command::turn_left;
    if (name == U";") return Command::none;  // scales the angle in Houdini
  }
  if (dialect == Dialect::lpy && name.size() == 1 && is_one_of(name.front(), lpy_inert_symbols))
    return Command::none;
  const auto* const entry = std::ranges::find(default_commands, name, &DefaultCommand::name);
  return entry == default_commands.end() ? Command::none : entry->command;
}

bool emits_primitive(const SymbolInfo& symbol_info) {
  return symbol_info.command == Command::draw || symbol_info.command == Command::open_polygon ||
         symbol_info.command == Command::disc || symbol_info.command == Command::sphere;
}

struct StepConvention {
  std::u32string_view draw_symbols;
  std::u32string_view move_symbols;
  std::string_view note;
};

StepConvention get_step_convention(Dialect dialect) {
  if (dialect == Dialect::inkscape) {
    return {U"ABCDEF", U"GHIJKL", "'Left angle' is Inkscape's key, so A to F draw and G to L move"};
  }
  if (dialect == Dialect::houdini) {
    return {U"FGH", U"fh", "'Premise' is Houdini's key, so F, G and H draw and + turns right"};
  }
  return {dialect == Dialect::lpy ? U"F" : U"FG", U"f", ""};
}

// Whether `name` is one of `characters`. Fl and Fr match F; a declared name such as Flower does not.
bool is_name_in_set(std::u32string_view name, std::u32string_view characters) {
  return (name.size() == 1 || is_subscripted_edge(name)) && is_one_of(name.front(), characters);
}

void apply_step_convention(std::u32string_view name, const StepConvention& convention,
                           SymbolInfo& symbol_info) {
  if (is_name_in_set(name, convention.draw_symbols)) symbol_info.command = Command::draw;
  if (is_name_in_set(name, convention.move_symbols)) symbol_info.command = Command::move;
}

void update_edge_flag(SymbolInfo& symbol_info) {
  symbol_info.is_edge = is_step(symbol_info.command) && symbol_info.name != "G" && symbol_info.name != "g";
}

bool contains_symbol(const Symbols& symbols, Symbol symbol) {
  return std::ranges::count(symbols, symbol) > 0;
}

class CommandInference {
 public:
  CommandInference(const StatementTable& statements, const TurtleTable& turtle_table, WordParser& word_parser,
                   Grammar& grammar)
      : statements_(statements),
        turtle_table_(turtle_table),
        word_parser_(word_parser),
        lexer_(word_parser.get_lexer()),
        grammar_(grammar),
        dialect_(statements.get_dialect()) {}

  // Returns the assumptions made, one clause each.
  std::vector<std::string> infer_commands() && {
    extend_alphabet();
    apply_convention();
    apply_draw_and_move_lists();
    if (lexer_.has_subscripted_edges()) assumptions_.emplace_back("Fl and Fr are single symbols");
    if (!statements_.is_literal && turtle_table_.empty()) {
      if (needs_inferred_draw_symbols()) {
        infer_draw_symbols();
      } else if (dialect_ == Dialect::lsys && statements_.find_setting(Key::draw) == nullptr &&
                 statements_.find_setting(Key::move) == nullptr && !statements_.has_interpret_heading) {
        note_lower_case_steps();
      }
      if (needs_inferred_turns()) add_bracket_turns();
    }
    for (SymbolInfo& symbol_info : grammar_.alphabet) update_edge_flag(symbol_info);
    apply_turtle_table();
    return std::move(assumptions_);
  }

 private:
  [[nodiscard]] std::u32string_view get_name(std::size_t symbol) const {
    return word_parser_.get_symbol_entries()[symbol].name.text;
  }
  [[nodiscard]] Command get_command(Symbol symbol) const { return grammar_.alphabet[symbol].command; }

  [[nodiscard]] bool uses_any_symbol(std::u32string_view characters) const {
    return std::ranges::any_of(word_parser_.get_symbol_entries(), [&](const SymbolEntry& entry) {
      return is_name_in_set(entry.name.text, characters);
    });
  }

  void extend_alphabet() {
    for (std::size_t symbol = grammar_.alphabet.size(); symbol < word_parser_.get_symbol_entries().size();
         ++symbol) {
      grammar_.alphabet.push_back({to_utf8(get_name(symbol)), get_default_command(get_name(symbol), dialect_),
                                   word_parser_.get_symbol_entries()[symbol].parameter_count});
    }
  }

  void apply_convention() {
    StepConvention convention = get_step_convention(dialect_);
    const bool has_draw_list = statements_.find_setting(Key::draw) != nullptr;
    if (has_draw_list) convention.draw_symbols = {};
    if (statements_.find_setting(Key::move) != nullptr) convention.move_symbols = {};
    for (std::size_t symbol = 0; symbol < grammar_.alphabet.size(); ++symbol)
      apply_step_convention(get_name(symbol), convention, grammar_.alphabet[symbol]);
    if (!convention.note.empty() && !has_draw_list) assumptions_.emplace_back(convention.note);
  }

  void apply_draw_and_move_lists() {
    for (const auto& [key, command] : {std::pair{Key::draw, Command::draw}, {Key::move, Command::move}}) {
      if (const Setting* setting = statements_.find_setting(key)) {
        for (const SourceSpan& name : lexer_.split_name_list(setting->value)) assign_command(name, command);
      }
    }
  }

  void assign_command(const SourceSpan& name, Command command) {
    if (is_name_in_set(name.text, U"+-|[]()")) {
      name.throw_error(fmt::format("{} turns or branches, so it cannot draw or move", quote_text(name.text)));
    }
    if (listed_commands_.try_emplace(name.text, command).first->second != command) {
      name.throw_error(fmt::format("{} is listed under both 'draw' and 'move'", quote_text(name.text)));
    }
    const Symbols symbols = word_parser_.find_symbols(name.text);
    for (const Symbol symbol : symbols) grammar_.alphabet[symbol].command = command;
    if (symbols.empty() && !has_noted_missing_symbol_ && !lexer_.is_active_symbol(name.peek(0))) {
      has_noted_missing_symbol_ = true;
      assumptions_.push_back(fmt::format("line {} lists {}, which is not a symbol of the grammar",
                                         name.position.line, quote_text(name.text)));
    }
  }

  [[nodiscard]] bool needs_inferred_draw_symbols() const {
    return !uses_any_symbol(U"FG") && statements_.find_setting(Key::draw) == nullptr &&
           !statements_.has_interpret_heading && std::ranges::none_of(grammar_.alphabet, emits_primitive);
  }

  [[nodiscard]] bool produces_any(const Symbols& predecessors, const Symbols& products) const {
    return std::ranges::any_of(grammar_.productions, [&](const Production& production) {
      return contains_symbol(predecessors, production.predecessor) &&
             std::ranges::find_first_of(production.successor, products) != production.successor.end();
    });
  }

  // Whether, outside their own productions, `symbols` occur only at the ends of branches, as in "f[+fg]".
  [[nodiscard]] bool is_branch_terminal(const Symbols& symbols) const {
    const auto has_only_terminal_uses = [&](const Symbols& word) {
      bool is_at_branch_end = false;
      for (const Symbol symbol : std::views::reverse(word)) {
        if (!contains_symbol(symbols, symbol)) {
          is_at_branch_end =
              get_command(symbol) == Command::pop || (is_at_branch_end && is_rotation(get_command(symbol)));
        } else if (!is_at_branch_end) {
          return false;
        }
      }
      return true;
    };
    return has_only_terminal_uses(grammar_.axiom) &&
           std::ranges::all_of(grammar_.productions, [&](const Production& production) {
             return contains_symbol(symbols, production.predecessor) ||
                    has_only_terminal_uses(production.successor);
           });
  }

  // Whether `symbols` are rewritten like edges: they have a production, and either derive from `edges` or
  // produce none. In contrast, a node such as the X of "X -> f+X" only produces edges, and an apex produces
  // edges and branches.
  [[nodiscard]] bool is_rewritten_edge(const Symbols& symbols, const Symbols& edges) const {
    if (is_branch_terminal(symbols)) return false;
    if (!produces_any(symbols, edges)) return produces_any(symbols, symbols);
    return produces_any(edges, symbols) && !produces_any(symbols, find_symbols(Command::push));
  }

  [[nodiscard]] Symbols find_symbols(Command expected) const {
    Symbols symbols;
    for (std::size_t index = 0; index < grammar_.alphabet.size(); ++index) {
      if (grammar_.alphabet[index].command == expected) symbols.push_back(static_cast<Symbol>(index));
    }
    return symbols;
  }

  void infer_draw_symbols() {
    Symbols draw_symbols = listed_commands_.contains(U"f") ? Symbols{} : word_parser_.find_symbols(U"f");
    const Symbols g_symbols =
        draw_symbols.empty() || listed_commands_.contains(U"g") ? Symbols{} : word_parser_.find_symbols(U"g");
    const bool g_draws = is_rewritten_edge(g_symbols, draw_symbols);
    if (g_draws) draw_symbols.insert(draw_symbols.end(), g_symbols.begin(), g_symbols.end());
    if (draw_symbols.empty()) {
      for (const Production& production : grammar_.productions) {
        const char32_t character = get_name(production.predecessor).front();
        const bool is_name = is_letter(character) || is_digit(character) || character > U'~';
        if (is_name && get_command(production.predecessor) == Command::none)
          draw_symbols.push_back(production.predecessor);
      }
    }
    std::set<std::string> names;
    for (const Symbol symbol : draw_symbols) {
      grammar_.alphabet[symbol].command = Command::draw;
      names.insert(grammar_.alphabet[symbol].name);
    }
    if (names.empty()) return;
    const std::string last_name = *names.rbegin();
    names.erase(last_name);
    assumptions_.push_back(names.empty() ? fmt::format("there is no F or G, so {} draws", last_name)
                                         : fmt::format("there is no F or G, so {} and {} draw",
                                                       fmt::join(names, ", "), last_name));
    if (g_symbols.empty()) return;
    if (!g_draws) {
      assumptions_.back() += " and g does not ('draw: f g' adds it)";
    } else if (produces_any(g_symbols, word_parser_.find_symbols(U"f"))) {
      assumptions_.back() += " ('draw: f' leaves g out)";
    } else {
      assumptions_.back() += " ('move: g' makes g a gap, and 'draw: f' leaves it out)";
    }
  }

  [[nodiscard]] bool has_move_outside_polygons(const Production& production) const {
    std::ptrdiff_t depth = 0;
    for (const Symbol symbol : production.successor) {
      if (get_command(symbol) == Command::open_polygon) ++depth;
      if (get_command(symbol) == Command::close_polygon) --depth;
      if (get_command(symbol) == Command::move && depth == 0) return true;
    }
    return false;
  }

  // Whether the productions move with f where a grammar would usually draw with `edges`.
  [[nodiscard]] bool has_ambiguous_moves(const Symbols& edges) const {
    const auto any_production = [&](const auto& predicate) {
      return std::ranges::any_of(grammar_.productions, predicate) ||
             std::ranges::any_of(grammar_.decomposition, predicate);
    };
    const bool has_moves = any_production([&](const Production& production) {
      // "f -> ff" also lengthens the sides of polygons.
      return get_command(production.predecessor) != Command::move && has_move_outside_polygons(production);
    });
    if (!has_moves) return false;
    if (edges.empty())
      return !any_production(
          [&](const Production& production) { return !is_lower(get_name(production.predecessor).front()); });
    return !any_production([&](const Production& production) {
      return contains_symbol(edges, production.predecessor) ||
             std::ranges::any_of(production.successor,
                                 [&](Symbol symbol) { return emits_primitive(grammar_.alphabet[symbol]); });
    });
  }

  // An F or a shape command disables infer_draw_symbols, so a lower-case grammar's f and g draw no segments.
  void note_lower_case_steps() {
    const Symbols edges = find_symbols(Command::draw);
    if (has_ambiguous_moves(edges)) {
      assumptions_.emplace_back(
          edges.empty() ? "the grammar draws shapes, so f moves without drawing ('draw: f' adds its lines)"
                        : "only the axiom draws, and the f in the rules moves ('draw: F f' adds its lines)");
    }
    if (!edges.empty() && is_rewritten_edge(word_parser_.find_symbols(U"g"), edges))
      assumptions_.emplace_back("g neither draws nor moves, unlike G (write G to draw it, or add 'move: g')");
  }

  [[nodiscard]] bool needs_inferred_turns() const {
    return uses_any_symbol(U"[(") && !uses_any_symbol(U"+-|&^\\/") &&
           std::ranges::none_of(grammar_.interpretation, [&](const Production& production) {
             return is_bracket_name(get_name(production.predecessor)) ||
                    std::ranges::any_of(production.predecessor_tail,
                                        [&](Symbol symbol) { return is_bracket_name(get_name(symbol)); });
           });
  }

  void add_bracket_turns() {
    // The added productions would apply in every interpretation pass, giving each bracket several turns.
    if (grammar_.interpretation_depth > 1) {
      assumptions_.emplace_back("nothing turns, so the drawing is a straight line");
      return;
    }
    const bool is_mirrored = dialect_ == Dialect::houdini;
    const Symbol left_turn = word_parser_.intern_symbol({is_mirrored ? U"-" : U"+", {}}, 0);
    const Symbol right_turn = word_parser_.intern_symbol({is_mirrored ? U"+" : U"-", {}}, 0);
    extend_alphabet();
    for (std::size_t index = 0; index < grammar_.alphabet.size(); ++index) {
      const auto symbol = static_cast<Symbol>(index);
      if (!is_bracket_name(get_name(symbol))) continue;
      grammar_.interpretation.push_back({.predecessor = symbol,
                                         .successor = {symbol},
                                         .position = word_parser_.get_symbol_entries()[index].name.position,
                                         .rank = context_free_rank});
    }
    for (Production& production : grammar_.interpretation) {
      for (const Symbol symbol : std::exchange(production.successor, {})) {
        production.successor.push_back(symbol);
        if (is_bracket_name(get_name(symbol)))
          production.successor.push_back(get_command(symbol) == Command::push ? left_turn : right_turn);
      }
    }
    grammar_.default_angle_degrees = turning_bracket_degrees;
    assumptions_.push_back(fmt::format("there is no turn symbol, so {} turns left and {} turns right",
                                       uses_any_symbol(U"[") ? '[' : '(', uses_any_symbol(U"[") ? ']' : ')'));
  }

  void apply_turtle_table() {
    for (const auto& [name, entry] : turtle_table_) {
      if (listed_commands_.contains(name))
        entry.name.throw_error(quote_text(name) + " is already listed under 'draw' or 'move'");
      for (const Symbol symbol : word_parser_.find_symbols(name)) entry.apply_to(grammar_.alphabet[symbol]);
    }
  }

  const StatementTable& statements_;
  const TurtleTable& turtle_table_;
  WordParser& word_parser_;
  const ModuleNameLexer& lexer_;
  Grammar& grammar_;
  Dialect dialect_;
  std::map<std::u32string_view, Command> listed_commands_;
  std::vector<std::string> assumptions_;
  bool has_noted_missing_symbol_ = false;
};

}  // namespace

SymbolInfo make_default_symbol_info(std::u32string_view name) {
  SymbolInfo symbol_info{to_utf8(name), get_default_command(name, Dialect::lsys)};
  apply_step_convention(name, get_step_convention(Dialect::lsys), symbol_info);
  update_edge_flag(symbol_info);
  return symbol_info;
}

void infer_turtle_commands(const StatementTable& statements, const TurtleTable& turtle_table,
                           WordParser& word_parser, ParseResult& result) {
  const std::vector<std::string> assumptions =
      CommandInference(statements, turtle_table, word_parser, result.grammar).infer_commands();
  if (!assumptions.empty()) result.notes.push_back(fmt::format("{}", fmt::join(assumptions, "; ")));
}

}  // namespace frond::lsys
