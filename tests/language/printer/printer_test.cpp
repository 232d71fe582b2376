#include "language/printer/printer.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cfloat>
#include <functional>
#include <string>

#include "language/analysis/grammar_traits.hpp"
#include "language/expression/constant_folding.hpp"
#include "language/printer/canonical_form.hpp"
#include "tests/language/support.hpp"
#include "tests/support/random/test_rng.hpp"

namespace frond::test {
namespace {

using testing::HasSubstr;

std::string convert_to_lsys(std::string_view text) { return print_grammar(read_grammar(text)); }

constexpr std::string_view all_keys_text =
    "readings: draws-past-cut contexts-follow-ancestors\ngenerations: 3\nangle: 22.5\nseed: 9\n"
    "initial heading: -90\ninitial step: 2\ninitial width: 3\ninitial colour: -4\nstep factor: 0.5\n"
    "width factor: 0.25\ntropism: 0 -1 0 0.2\nbending: before-step\nwidest: 7%\npalette: #112233 #445566\n"
    "background: #000000\norbit: 10 20\nundrawable: no surfaces, 100%25; a -> b\nmodules: Leaf Symbol1\n"
    "turtle: L turn-left 30\nturtle: Leaf draw no-edge\nprinted: Symbol1 :\nignore: L\n"
    "axiom: A(1) L Leaf Symbol1 [B]B A(1) [B]\n"
    "B < A(x) > [B]= : x > 0 && x != 2 -> A(-x^2+(x-1)*random()) : 2\n"
    "\ndecompose:\ndepth: 5\nB -> L\n\ninterpret:\ndepth: 2\nB ->\n";

TEST(GrammarPrinter, CanonicalTextIsAFixedPoint) {
  EXPECT_EQ(convert_to_lsys(all_keys_text), all_keys_text);
  EXPECT_EQ(convert_to_lsys("axiom: A\nA -> F(1) | F(2)"), "axiom: A\nA -> F(1)|F(2)\n");
  EXPECT_EQ(convert_to_lsys("n=2\nX\nX=F[+X]−X"), "generations: 2\naxiom: X\nX -> F[+X]-X\n");
}

TEST(GrammarPrinter, PreservesProbabilityWeights) {
  const std::string productions = "A(x) : x > 0 -> F : 0.7\nA(x) : x > 1 -> C(trunc(x)) : 0.3\n";
  EXPECT_EQ(convert_to_lsys("axiom: A(5)\n" + productions), "axiom: A(5)\n" + productions);
  // The unmatched bracket requires `readings: literal`.
  const std::string literal =
      "readings: literal lone-weights-are-chances\naxiom: A(5) ]\nrank: 0\n" + productions;
  EXPECT_EQ(convert_to_lsys(literal), literal);
  EXPECT_EQ(read_grammar(literal).grammar.productions.size(), 4);
}

TEST(GrammarPrinter, PrintedKeysSetGrammarFields) {
  const Grammar grammar = read_grammar(all_keys_text).grammar;
  EXPECT_EQ(grammar.initial_state, (InitialTurtleState{-90, 2, 3, -4}));
  EXPECT_EQ(grammar.dialect_options, (DialectOptions{true, false, true}));
  EXPECT_EQ(grammar.tropism->model, TropismModel::before_step);
  EXPECT_EQ(grammar.undrawable_reason->message, "no surfaces, 100%; a -> b");
  EXPECT_EQ(grammar.productions.at(0).exact_close_mask, 1);
  EXPECT_EQ(to_test_string(grammar, grammar.axiom), "ALLeaf:[B]BA[B]");
  EXPECT_EQ(grammar.alphabet.at(1).command, Command::turn_left);
  EXPECT_EQ(grammar.alphabet.at(1).default_argument, 30);
  EXPECT_FALSE(grammar.alphabet.at(2).is_edge);
  EXPECT_EQ(read_grammar("axiom: AB\nrank: 0\nA -> B\nrank: 7\nB < A -> A").grammar.productions.at(1).rank,
            7);
  EXPECT_EQ(read_grammar("readings: literal\naxiom: A\nA -> B : 0.5").grammar.productions.size(), 1);
}

TEST(GrammarPrinter, PrintedKeysRejectInvalidValues) {
  expect_parse_errors({{"axiom: F\nturtle: F fly", 2, 11, "unknown turtle command"},
                       {"axiom: F\nturtle: F", 2, 9, "a name, a command"},
                       {"axiom: F\nturtle: Leaf draw", 2, 9, "needs 'modules:'"},
                       {"axiom: F\nturtle: F push 2", 2, 16, "does not take '2'"},
                       {"axiom: F\nturtle: F draw\nturtle: F move", 3, 9, "already has a command"},
                       {"axiom: F&\nturtle: F draw second-heading", 2, 9, "no pitch"},
                       {"axiom: F\nprinted: F %1B[2J", 2, 12, "not printable"},
                       {"axiom: F\nprinted: F 5%", 2, 13, "two hex digits"},
                       {"axiom: F\nreadings: loose", 2, 11, "unknown reading"},
                       {"axiom: F\nbending: book", 2, 1, "there is none"},
                       {"axiom: F\nrank: 256", 2, 7, "0 to 255"},
                       {"axiom: F(random_at(0))", 1, 10, "from 1"},
                       {"axiom: FF\nF > F= -> F", 2, 5, "closing brackets"}});
}

TEST(GrammarPrinter, PrintsInferredSettingsExplicitly) {
  EXPECT_EQ(convert_to_lsys("axiom: A\nA -> A[A]"),
            "angle: 45\nturtle: A draw\naxiom: A\nA -> A[A]\n\ninterpret:\n[ -> [+\n] -> ]-\n");
  EXPECT_EQ(convert_to_lsys("axiom: F\nF -> F(random()) : random()"),
            "axiom: F\nF -> F(random()) : random()\nF -> F : max(-random_at(2)+1,0)\n");
}

TEST(GrammarPrinter, TitleCannotInjectStatements) {
  const Grammar grammar = read_grammar("axiom: F").grammar;
  for (const char* title : {"a\nF -> G", "a\rF -> G", "a\u2028F -> G", "/* a", "define x 1", "\x1B[2J\x1A"}) {
    const std::string text = print_grammar({grammar}, title);
    EXPECT_EQ(text.substr(text.find_first_of("\n\r\x1A\x1B")), "\naxiom: F\n");
  }
}

TEST(GrammarPrinter, LiteralModeSupportsCpfgLimits) {
  Grammar grammar = read_grammar("axiom: F\ninterpret:\nF -> F").grammar;
  grammar.interpretation.at(0).predecessor_tail.resize(255);
  grammar.interpretation_depth = 10'000;
  EXPECT_TRUE(are_equivalent(read_grammar(print_grammar({grammar})).grammar, grammar));
  grammar.interpretation.at(0).predecessor_tail.resize(256);
  EXPECT_THROW(print_grammar({grammar}), GrammarError);
}

TEST(GrammarPrinter, RejectsUnrepresentableGrammars) {
  ParseResult model = read_grammar("axiom: F");
  model.render_settings.palette.resize(1000);
  EXPECT_THAT([&] { print_grammar(model); },
              testing::ThrowsMessage<GrammarError>(HasSubstr("too many colours")));
}

TEST(Equivalence, DetectsEachFieldDifference) {
  const Grammar grammar = read_grammar(all_keys_text).grammar;
  const std::vector<std::function<void(Grammar&)>> mutations{
      [](Grammar& mutated) { mutated.alphabet[1].default_argument = 31; },
      [](Grammar& mutated) { mutated.alphabet[0].name = "Z"; },
      [](Grammar& mutated) { mutated.productions[0].exact_close_mask = 0; },
      [](Grammar& mutated) { mutated.productions[0].weight.clear(); },
      [](Grammar& mutated) { mutated.axiom_arguments[0][0].number = 2; },
      [](Grammar& mutated) { mutated.interpretation_depth = 3; },
      [](Grammar& mutated) { mutated.tropism->model = TropismModel::abop; },
      [](Grammar& mutated) { mutated.undrawable_reason.reset(); }};
  for (const auto& mutate : mutations) {
    Grammar mutated = grammar;
    mutate(mutated);
    EXPECT_FALSE(are_equivalent(grammar, mutated));
  }
  EXPECT_FALSE(
      are_equivalent(ParseResult{grammar}, {.grammar = grammar, .render_settings = {.line_width = 2}}));
}

// Generates grammars that no parser produces: any name with any command, and any operation on any value.
class ArbitraryGrammarGenerator {
 public:
  explicit ArbitraryGrammarGenerator(std::uint32_t seed) : rng_(seed) {}

  Grammar generate_grammar() && {
    constexpr std::array names{"axiom", "Fl", "@O", "@v",  "/*", "a b", "Draw1",
                               "→",     "−",  "ε",  "%41", "p1", "=>"};
    for (int count = 0; count < 12; ++count) {
      SymbolInfo symbol_info{
          rng_.is_one_in(4) ? rng_.pick_element(names)
                            : std::string(1, static_cast<char>(' ' + rng_.next_below(95))),
          static_cast<Command>(rng_.next_below(static_cast<std::size_t>(Command::cut) + 1)),
          static_cast<std::uint8_t>(rng_.next_below(3))};
      symbol_info.is_edge = rng_.is_one_in(2);
      symbol_info.is_ignored = !is_bracket(symbol_info.command) && rng_.is_one_in(5);
      if (rng_.is_one_in(3)) symbol_info.default_argument = rng_.next_float(-9, 9);
      grammar_.alphabet.push_back(symbol_info);
    }
    grammar_.axiom = generate_word(grammar_.axiom_arguments, 0);
    for (auto* productions : {&grammar_.productions, &grammar_.decomposition, &grammar_.interpretation}) {
      for (std::size_t count = rng_.next_below(4); count > 0; --count)
        productions->push_back(generate_production());
    }
    return grammar_;
  }

 private:
  Symbol pick_symbol() { return static_cast<Symbol>(rng_.next_below(grammar_.alphabet.size())); }

  Expression generate_expression(std::uint32_t variable_count, int depth) {
    if (depth > 0 && !rng_.is_one_in(4)) {
      const auto operation =
          static_cast<Operation>(first_unary_op + rng_.next_below(op_select - first_unary_op + 1));
      Expression result;
      // The first operand is never constant, because constant subexpressions are always folded.
      for (std::uint32_t operand_index = 0; operand_index < get_operand_count(operation); ++operand_index) {
        constexpr std::array numbers{-1.0F, 0.1F, 2.0F, FLT_MAX, 7.038531e-26F};
        const Expression operand = operand_index > 0 && rng_.is_one_in(2)
                                       ? Expression{{op_number, 0, rng_.pick_element(numbers)}}
                                       : generate_expression(variable_count, depth - 1);
        result.insert(result.end(), operand.begin(), operand.end());
      }
      result.push_back({operation});
      return result;
    }
    if (variable_count > 0 && rng_.is_one_in(2))
      return {{op_variable, static_cast<std::uint32_t>(rng_.next_below(variable_count))}};
    if (rng_.is_one_in(2)) return {{op_generation}};
    return {{op_random, static_cast<std::uint32_t>(1 + rng_.next_below(4))}};
  }

  Symbols generate_word(std::vector<Expression>& arguments, std::uint32_t variable_count) {
    Symbols symbols(rng_.next_below(6));
    for (Symbol& symbol : symbols) {
      symbol = pick_symbol();
      for (int count = grammar_.alphabet[symbol].parameter_count; count > 0; --count)
        arguments.push_back(generate_expression(variable_count, 3));
    }
    return symbols;
  }

  Production generate_production() {
    Production production{pick_symbol(), {}, {}};
    std::uint32_t variable_count = grammar_.alphabet[production.predecessor].parameter_count;
    for (Symbols* pattern :
         {&production.left_context, &production.predecessor_tail, &production.right_context}) {
      const Symbol symbol = pick_symbol();
      if (rng_.is_one_in(2) || is_bracket(grammar_.alphabet[symbol].command) ||
          is_bracket(grammar_.alphabet[production.predecessor].command))
        continue;
      pattern->push_back(symbol);
      variable_count += grammar_.alphabet[symbol].parameter_count;
    }
    production.successor = generate_word(production.arguments, variable_count);
    if (rng_.is_one_in(2)) production.condition = generate_expression(variable_count, 3);
    if (rng_.is_one_in(2)) production.weight = generate_expression(variable_count, 2);
    production.rank = static_cast<std::uint8_t>(rng_.next_below(3));
    return production;
  }

  TestRng rng_;
  Grammar grammar_;
};

TEST(GrammarPrinter, ArbitraryGrammarsRoundTrip) {
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    const Grammar grammar = ArbitraryGrammarGenerator(seed).generate_grammar();
    const std::string text = print_grammar({grammar});
    const Grammar round_tripped = read_grammar(text).grammar;
    EXPECT_TRUE(are_equivalent(round_tripped, grammar)) << text;
    EXPECT_EQ(to_test_string(round_tripped, round_tripped.axiom), to_test_string(grammar, grammar.axiom))
        << text;
    EXPECT_EQ(print_grammar({round_tripped}), text);
  }
}

}  // namespace
}  // namespace frond::test
