#include "tests/support/random/turtle_grammar_generator.hpp"

#include <string>
#include <utility>

#include "tests/support/random/test_rng.hpp"

namespace frond {
namespace {

// Symbols below `line_symbol` are the nonterminals.
constexpr Symbol line_symbol = 2;
constexpr Symbol open_bracket_symbol = 3;
constexpr Symbol open_polygon_symbol = 5;

struct ParameterRange {
  float min_value = 0;
  float max_value = 0;
};

class TurtleGrammarGenerator {
 public:
  TurtleGrammarGenerator(const TurtleFeatureSet& features, std::uint32_t seed)
      : features_(features), rng_(seed) {}

  TurtleTestGrammar build_grammar() {
    grammar_.alphabet = {{"A"},
                         {"B"},
                         {.name = "F", .command = Command::draw, .is_edge = features_.polygons},
                         {"[", Command::push},
                         {"]", Command::pop}};
    if (features_.polygons) {
      grammar_.alphabet.push_back({"{", Command::open_polygon});
      grammar_.alphabet.push_back({"}", Command::close_polygon});
    }
    parameter_ranges_.resize(grammar_.alphabet.size());
    add_motion_commands();
    if (features_.styles) add_style_commands();
    if (features_.dialect_commands) add_dialect_commands();
    if (features_.tropism) {
      const double z = features_.is_3d ? rng_.next_float(-1, 1) : 0;
      grammar_.tropism =
          Tropism{{rng_.next_float(-1, 1), rng_.next_float(-2, 1), z}, rng_.next_float(-0.1F, 0.3F)};
    }

    grammar_.axiom = generate_word();
    grammar_.axiom.insert(grammar_.axiom.begin(), {line_symbol, 0});
    grammar_.axiom_arguments = generate_arguments(grammar_.axiom);
    for (Symbol symbol = 0; symbol < line_symbol; ++symbol) {
      const Symbols successor = generate_word();
      grammar_.productions.push_back({symbol, successor, {}, generate_arguments(successor)});
    }
    return {grammar_, colouring_};
  }

 private:
  void add_symbol(SymbolInfo symbol_info, ParameterRange range) {
    command_symbols_.push_back(static_cast<Symbol>(grammar_.alphabet.size()));
    symbol_info.name = std::to_string(grammar_.alphabet.size());
    grammar_.alphabet.push_back(std::move(symbol_info));
    parameter_ranges_.push_back(range);
  }

  // Adds a symbol without parameters and, if `features_.parameters` is set, one with parameters in `range`.
  void add_command(Command command, ParameterRange range, bool is_edge = false) {
    add_symbol({.name = {}, .command = command, .is_edge = is_edge}, {});
    if (!features_.parameters) return;
    const std::uint8_t parameter_count = rng_.is_one_in(4) ? 2 : 1;
    add_symbol({.name = {}, .command = command, .parameter_count = parameter_count, .is_edge = is_edge},
               range);
  }

  void add_motion_commands() {
    for (const Command command : {Command::draw, Command::move}) {
      add_command(command, {-1, 3});
      if (features_.polygons) add_command(command, {-1, 3}, true);
    }
    if (features_.polygons) add_command(Command::vertex, {0, 1});
    for (const Command command : {Command::turn_left, Command::turn_right, Command::turn_around})
      add_command(command, {-400, 400});
    if (features_.is_3d) {
      for (const Command command :
           {Command::pitch_up, Command::pitch_down, Command::roll_left, Command::roll_right}) {
        add_command(command, {-400, 400});
      }
    }
    if (features_.levelling) add_command(Command::roll_to_horizontal, {0, 1});
  }

  void add_style_commands() {
    // Factors are near 1, so that a product of thousands stays within float range.
    grammar_.step_factor = rng_.next_float(0.995F, 1.002F);
    grammar_.width_factor = rng_.next_float(0.995F, 1.005F);
    add_command(Command::scale_step, {0.995F, 1.002F});
    for (const Command command : {Command::decrease_width, Command::increase_width, Command::disc})
      add_command(command, {-1, 5});
    if (features_.is_3d) add_command(Command::sphere, {-1, 5});
    if (rng_.is_one_in(5)) {
      // Colouring by depth is valid only in a grammar without colour commands.
      colouring_ = Colouring::by_depth;
      return;
    }
    for (const Command command : {Command::next_colour, Command::previous_colour})
      add_command(command, {-5, 20});
    if (features_.parameters) add_symbol({"", Command::next_colour, 3}, {-40, 300});
  }

  void add_dialect_commands() {
    grammar_.initial_state.heading_degrees = rng_.next_float(-180, 180);
    add_symbol({"", Command::mirror}, {});
    for (const Command command :
         {Command::draw, Command::turn_left, Command::turn_right, Command::turn_around}) {
      const float amount = command == Command::draw ? rng_.next_float(0.5F, 2) : rng_.next_float(-200, 200);
      add_symbol({.name = {},
                  .command = command,
                  .uses_second_heading = features_.second_heading,
                  .default_argument = amount},
                 {});
    }
    if (features_.set_step) add_command(Command::set_step, {0.5F, 2});
    if (features_.tropism) add_command(Command::set_elasticity, {0, 0.2F});
    if (features_.tropism) add_command(Command::add_elasticity, {0, 0.01F});
    if (!features_.styles || colouring_ == Colouring::by_depth) return;
    grammar_.initial_state.step_length = rng_.next_float(0.5F, 2);
    grammar_.initial_state.width = rng_.next_float(0.5F, 2);
    grammar_.initial_state.palette_index = 15;
    add_command(Command::add_width, {0, 2});
    for (const Command command : {Command::add_colour, Command::subtract_colour})
      add_command(command, {-5, 20});
  }

  void insert_at_random_index(Symbols& symbols, Symbol symbol) {
    symbols.insert(symbols.begin() + static_cast<std::ptrdiff_t>(rng_.next_below(symbols.size() + 1)),
                   symbol);
  }

  void insert_random_pairs(Symbols& symbols, Symbol open_symbol) {
    for (std::size_t pair_count = rng_.next_below(3); pair_count > 0; --pair_count) {
      const std::size_t open_index = rng_.next_below(symbols.size() + 1);
      const std::size_t close_index = open_index + rng_.next_below(symbols.size() - open_index + 1);
      symbols.insert(symbols.begin() + static_cast<std::ptrdiff_t>(close_index),
                     static_cast<Symbol>(open_symbol + 1));
      symbols.insert(symbols.begin() + static_cast<std::ptrdiff_t>(open_index), open_symbol);
    }
  }

  Symbols generate_word() {
    Symbols symbols(2 + rng_.next_below(14));
    for (Symbol& symbol : symbols)
      symbol = rng_.is_one_in(5) ? line_symbol : rng_.pick_element(command_symbols_);
    for (std::size_t nonterminal_count = 2 + rng_.next_below(2); nonterminal_count > 0; --nonterminal_count)
      insert_at_random_index(symbols, static_cast<Symbol>(rng_.next_below(line_symbol)));
    insert_random_pairs(symbols, open_bracket_symbol);
    if (features_.polygons) insert_random_pairs(symbols, open_polygon_symbol);
    return symbols;
  }

  std::vector<Expression> generate_arguments(const Symbols& symbols) {
    std::vector<Expression> result;
    for (const Symbol symbol : symbols) {
      for (std::size_t parameter_index = 0; parameter_index < grammar_.alphabet[symbol].parameter_count;
           ++parameter_index) {
        result.push_back(
            {{op_number, 0,
              rng_.next_float(parameter_ranges_[symbol].min_value, parameter_ranges_[symbol].max_value)}});
      }
    }
    return result;
  }

  TurtleFeatureSet features_;
  TestRng rng_;
  Grammar grammar_;
  Colouring colouring_ = Colouring::by_turtle;
  std::vector<ParameterRange> parameter_ranges_;  // indexed by symbol
  Symbols command_symbols_;                       // valid at any position
};

}  // namespace

TurtleTestGrammar generate_turtle_grammar(const TurtleFeatureSet& features, std::uint32_t seed) {
  return TurtleGrammarGenerator(features, seed).build_grammar();
}

}  // namespace frond
