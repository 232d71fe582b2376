#include "tests/support/test_grammars.hpp"

#include <algorithm>
#include <array>

#include "language/analysis/growth_matrix.hpp"
#include "language/reader/reader.hpp"

namespace frond {
namespace {

constexpr std::string_view alphabet_characters = "FGf+-|[]ABCDXY";
constexpr std::array turtle_commands{Command::draw,      Command::draw,       Command::move,
                                     Command::turn_left, Command::turn_right, Command::turn_around,
                                     Command::push,      Command::pop};

Symbols to_test_symbols(std::string_view text) {
  Symbols symbols;
  for (const char character : text)
    symbols.push_back(static_cast<Symbol>(alphabet_characters.find(character)));
  return symbols;
}

Production make_test_production(char predecessor, std::string_view successor) {
  return {static_cast<Symbol>(alphabet_characters.find(predecessor)), to_test_symbols(successor), {}};
}

std::string generate_text(std::mt19937& rng, std::string_view characters, std::size_t max_length) {
  std::string text(rng() % (max_length + 1), ' ');
  for (char& character : text) character = characters[rng() % characters.size()];
  return text;
}

std::string generate_balanced_text(std::mt19937& rng, std::string_view brackets, std::size_t max_length) {
  std::string text = generate_text(rng, "FFFGf++--|AABBC", max_length);
  for (auto pair_count = rng() % 3; pair_count > 0; --pair_count) {
    const std::size_t open_index = rng() % (text.size() + 1);
    const std::size_t close_index = open_index + rng() % (text.size() - open_index + 1);
    text.insert(close_index, 1, brackets[1]).insert(open_index, 1, brackets[0]);
  }
  return text;
}

}  // namespace

Grammar make_grammar(std::string_view axiom, ProductionTexts productions, ProductionTexts interpretation) {
  Grammar grammar;
  for (const char character : alphabet_characters) {
    const std::size_t symbol_index = grammar.alphabet.size();
    grammar.alphabet.push_back(
        {{character},
         symbol_index < turtle_commands.size() ? turtle_commands.at(symbol_index) : Command::none});
  }
  grammar.axiom = to_test_symbols(axiom);
  for (const auto& [predecessor, successor] : productions)
    grammar.productions.push_back(make_test_production(predecessor, successor));
  for (const auto& [predecessor, successor] : interpretation)
    grammar.interpretation.push_back(make_test_production(predecessor, successor));
  return grammar;
}

Grammar parse_test_grammar(std::string_view text) { return read_grammar(text).grammar; }

Model read_test_model(const std::string& text, Generation generation) {
  Overrides overrides;
  overrides.generations = generation;
  return read_model({"grammar", text, std::nullopt}, overrides);
}

Grammar make_pythagoras_grammar() {
  return make_grammar("A", {{'A', "B[A]A"}, {'B', "BB"}}, {{'A', "F"}, {'B', "F"}, {'[', "[+"}, {']', "]-"}});
}

Grammar make_plant_grammar() { return make_grammar("X", {{'X', "F+[[X]-X]-F[-FX]+X"}, {'F', "FF"}}); }

std::string repeat_string(std::string_view text, std::size_t count) {
  std::string result;
  for (; count > 0; --count) result += text;
  return result;
}

Grammar generate_d0l_grammar(std::mt19937& rng) {
  const std::string_view used_characters =
      alphabet_characters.substr(0, 1 + rng() % alphabet_characters.size());
  Grammar grammar = make_grammar(generate_text(rng, used_characters, 12));
  const std::size_t max_length = rng() % 4 == 0 ? 40 : 4;
  for (const char character : used_characters) {
    if (rng() % 3 != 0)
      grammar.productions.push_back(
          make_test_production(character, generate_text(rng, used_characters, max_length)));
    if (rng() % 4 == 0)
      grammar.interpretation.push_back(
          make_test_production(character, generate_text(rng, used_characters, 3)));
  }
  grammar.interpretation_depth = static_cast<Generation>(1 + rng() % 3);
  return grammar;
}

Grammar generate_drawable_d0l_grammar(std::mt19937& rng) {
  const bool splits_brackets = rng() % 4 == 0;
  const std::string_view brackets = splits_brackets ? "XY" : "[]";
  Grammar grammar = make_grammar('A' + generate_balanced_text(rng, brackets, 5));
  for (const char character : std::string_view("ABCF")) {
    grammar.productions.push_back(make_test_production(character, generate_balanced_text(rng, brackets, 10)));
  }
  if (rng() % 2 == 0)
    grammar.interpretation.push_back(make_test_production('B', generate_balanced_text(rng, "[]", 4)));
  if (splits_brackets) {
    grammar.interpretation.push_back(make_test_production('X', "+[F"));
    grammar.interpretation.push_back(make_test_production('Y', "G]"));
  } else if (rng() % 2 == 0) {
    std::vector<Production>& productions = rng() % 2 == 0 ? grammar.productions : grammar.interpretation;
    productions.push_back(make_test_production('[', '[' + generate_balanced_text(rng, "[]", 2)));
    productions.push_back(make_test_production(']', ']' + generate_balanced_text(rng, "[]", 2)));
  }
  return grammar;
}

Generation find_last_generation_within(const Grammar& grammar, std::uint64_t max_symbols) {
  Generation generation = 0;
  for (; generation < 30; ++generation) {
    const SizePrediction next = predict_size(grammar, generation + 1);
    if (std::max(next.symbol_count, count_symbols(next.interpreted_histogram)) > max_symbols) break;
  }
  return generation;
}

}  // namespace frond
