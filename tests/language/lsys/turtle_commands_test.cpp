#include <gtest/gtest.h>

#include <algorithm>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

using Notes = std::vector<std::string>;

Diagnostic get_undrawable_diagnostic(std::string_view text) {
  return read_grammar(text).grammar.undrawable_reason.value_or(Diagnostic{});
}

TEST(TurtleCommands, MapsStandardSymbols) {
  EXPECT_EQ(get_turtle_commands("axiom: FGfX+-|[]", 0), "FFf+-|[]");
}

TEST(TurtleCommands, MapsAbopSymbols) {
  using enum Command;
  const Grammar grammar = read_grammar(R"(axiom: F&^\/$"!#';(2)`{.}@O@o(1)@c%)").grammar;
  std::vector<Command> commands(grammar.alphabet.size());
  std::ranges::transform(grammar.alphabet, commands.begin(), &SymbolInfo::command);
  EXPECT_EQ(commands,
            (std::vector{draw, pitch_down, pitch_up, roll_left, roll_right, roll_to_horizontal, scale_step,
                         decrease_width, increase_width, next_colour, next_colour, previous_colour,
                         open_polygon, vertex, close_polygon, sphere, disc, disc, cut}));
  EXPECT_FALSE(grammar.undrawable_reason);
}

TEST(TurtleCommands, EveryStepExceptGIsAPolygonEdge) {
  std::string edge_names;
  const Grammar grammar = read_grammar("axiom: FF(1)GfgA+X\ndraw: FGA\nmove: fg").grammar;
  for (const SymbolInfo& symbol_info : grammar.alphabet) {
    if (symbol_info.is_edge) edge_names += symbol_info.name;
  }
  EXPECT_EQ(edge_names, "FFfA");
}

TEST(TurtleCommands, MultiCharacterNameDrawsOnlyIfListed) {
  EXPECT_EQ(get_turtle_commands("modules: Flower fruit Stem\naxiom: F+Flower fruit Stem", 0), "F+");
  EXPECT_EQ(get_turtle_commands("modules: Stem\naxiom: Stem+Stem(2)\ndraw: Stem", 0), "F+F");
}

TEST(TurtleCommands, ShapesWithoutSegmentsProduceNoNotes) {
  EXPECT_EQ(read_grammar("axiom: A\nA -> +[f@O]A").notes, Notes{});
  EXPECT_EQ(read_grammar("axiom: {f+f+f}").notes, Notes{});
}

TEST(TurtleCommands, AbopBushAndLeafNeedNoSettings) {
  for (const std::string_view text :
       {"axiom: A\nA -> [&FL!A]/////'[&FL!A]///////'[&FL!A]\nF -> S ///// F\nS -> F L\nL -> ['"
        "''^^{-f+f+f-|-f+f+f}]",
        "axiom: [A][B]\nA -> [+A{.].C.}\nB -> [-B{.].C.}\nC -> GC"}) {
    const auto [grammar, notes, entry_name, render_settings] = read_grammar(text);
    EXPECT_EQ(notes, Notes{}) << text;
    EXPECT_FALSE(grammar.undrawable_reason) << text;
    EXPECT_TRUE(grammar.interpretation.empty()) << text;
  }
}

TEST(TurtleCommands, DrawAndMoveListsOverrideTheDefaults) {
  EXPECT_EQ(get_turtle_commands("axiom: A+B+F+f\ndraw: A, B", 0), "F+F++f");
  EXPECT_EQ(get_turtle_commands("axiom: F+G+f\nmove: G", 0), "F+f+");
  EXPECT_EQ(read_grammar("axiom: A\ndraw: a").notes,
            Notes{"line 2 lists 'a', which is not a symbol of the grammar"});
}

TEST(TurtleCommands, LowerCaseFDrawsIfUpperCaseIsAbsent) {
  constexpr std::string_view text = "axiom: x\nx -> f+x";
  EXPECT_EQ(get_turtle_commands(text, 2), "F+F+");
  EXPECT_EQ(read_grammar(text).notes, Notes{"there is no F or G, so f draws"});
}

TEST(TurtleCommands, LowerCaseGDrawsIfRewrittenAsAnEdge) {
  constexpr std::string_view arrowhead = "axiom: f\nangle: 60\nf -> g+f-g\ng -> f-g+f";
  EXPECT_EQ(get_turtle_commands(arrowhead, 2), "F-F+F+F+F-F-F-F+F");
  EXPECT_EQ(get_turtle_commands("axiom: f-g\ng -> gg", 1), "F-FF");
  expect_notes({{arrowhead, "so f and g draw"}});
}

TEST(TurtleCommands, LowerCaseGIsOtherwiseInert) {
  constexpr std::string_view plant = "axiom: g\ng -> f[+g]\nf -> ff";
  EXPECT_EQ(get_turtle_commands(plant, 1), "F[+]");
  expect_notes({{plant, "f draws and g does not"}, {"axiom: f+g", "f draws and g does not"}});
  EXPECT_EQ(get_turtle_commands("axiom: F+g\nF -> Fg\ng -> gF", 0), "F+");
  EXPECT_EQ(get_turtle_commands("draw: f\naxiom: f+g\nf -> g\ng -> f", 0), "F+");
  EXPECT_EQ(get_turtle_commands("move: g\naxiom: f+g\nf -> g\ng -> f", 0), "F+f");
}

TEST(TurtleCommands, PredecessorsDrawAsAFallback) {
  EXPECT_EQ(get_turtle_commands("axiom: A+1+C\nA -> A\n1 -> 1\n+ -> +", 0), "F+F+");
  EXPECT_EQ(get_turtle_commands("axiom: A+B\nA -> A\nB -> B\nmove: B", 0), "F+f");
  EXPECT_EQ(get_turtle_commands("axiom: A+f\nA -> A\ninterpret:", 0), "+f");
}

TEST(TurtleCommands, BracketsTurnIfThereIsNoTurnSymbol) {
  EXPECT_EQ(get_turtle_commands("axiom: F[F]F", 0), "F[+F]-F");
  EXPECT_EQ(get_turtle_commands("axiom: A[A]\ninterpret:\nA -> [F]", 0), "[+F]-[+[+F]-]-");
  EXPECT_EQ(get_turtle_commands("axiom: F[|F]F", 0), "F[|F]F");
  EXPECT_EQ(read_grammar("axiom: F[+F]").grammar.default_angle_degrees, 90);
  EXPECT_EQ(read_grammar("axiom: [A]\ninterpret:\ndepth: 2\nA -> F").notes,
            Notes{"nothing turns, so the drawing is a straight line"});
}

TEST(TurtleCommands, DeclaredParenthesesAreBrackets) {
  constexpr std::string_view text = "var:A,B;\nconst: (,);\naxiom:A;\nrules:(B->BB),(A->B(A)A)";
  EXPECT_EQ(summarise_grammar(text), "A; B>BB A>B(A)A; interpret*1 (>(+ )>)-");
  EXPECT_EQ(get_turtle_commands(text, 4), get_turtle_commands(pythagoras_text, 4));
  EXPECT_EQ(get_turtle_commands("constants: ( )\naxiom: 0\n0 -> 1(0)0\n1 -> 11", 4),
            get_turtle_commands(text, 4));
}

TEST(TurtleCommands, DialectKeysSelectTheirTurtleConventions) {
  EXPECT_EQ(get_turtle_commands("Axiom: AF+GL+M\nLeft angle: 36", 0), "FF+ff+");
  EXPECT_EQ(get_turtle_commands("Premise: F+H", 0), "F-F");
  EXPECT_EQ(get_undrawable_diagnostic("Axiom: F\nLeft angle: 30\nRight angle: 40").position,
            (SourcePosition{3, 14}));
}

TEST(TurtleCommands, UnsupportedCommandsParseButAreUndrawable) {
  for (const char symbol : std::string_view("@~*?_,<>")) {
    const std::string text = std::string("axiom: F\nF -> F") + symbol + "F";
    EXPECT_EQ(summarise_grammar(text), std::string("F; F>F") + symbol + "F");
    const auto [position, message] = get_undrawable_diagnostic(text);
    EXPECT_EQ(position, (SourcePosition{2, 7})) << symbol;
    EXPECT_TRUE(message.starts_with(std::string("cannot draw '") + symbol)) << message;
  }
  EXPECT_EQ(get_undrawable_diagnostic("axiom: A\ninterpret:\nA -> ~F").position, (SourcePosition{3, 6}));
}

TEST(TurtleCommands, UnsupportedCommandsAreAllowedIfNeverExecuted) {
  for (const std::string_view text :
       {"axiom: F~\n~ -> F~", "axiom: F?\ninterpret:\n? ->", "axiom: F\nX -> ~", "axiom: _\ndraw: _"}) {
    EXPECT_FALSE(read_grammar(text).grammar.undrawable_reason) << text;
  }
}

TEST(TurtleCommands, LowerCaseGIsInertAsABranchTipOrBud) {
  constexpr std::string_view tip = "axiom: f\nf -> f[+fg]f[-fg]f\ng -> gg";
  constexpr std::string_view bud = "axiom: f\nf -> ff-[g]+f\ng -> f[+f]";
  EXPECT_EQ(get_turtle_commands(tip, 1), "F[+F]F[-F]F");
  EXPECT_EQ(get_turtle_commands(bud, 1), "FF-[]+F");
  EXPECT_EQ(get_turtle_commands("axiom: f\nf -> fgf\ng -> [+f][-f]", 1), "FF");
  expect_notes({{tip, "f draws and g does not"}, {bud, "f draws and g does not"}});
}

TEST(TurtleCommands, LowerCaseGDrawsInCurvesAndStems) {
  EXPECT_EQ(get_turtle_commands("axiom: f\nf -> f+g\ng -> f-g", 2), "F+F+F-F");
  EXPECT_EQ(get_turtle_commands("axiom: f\nf -> g[+f]-f\ng -> gg", 1), "F[+F]-F");
  expect_notes({{"axiom: f\nf -> fgf\ng -> ggg", "'move: g' makes g a gap"}});
}

TEST(TurtleCommands, ReportsLowerCaseStepsThatDoNotDraw) {
  EXPECT_EQ(get_turtle_commands("axiom: FX\nX -> X+Yf+\nY -> -fX-Y", 1), "F+f+");
  expect_notes({{"axiom: x\nx -> f[+x][-x]@O(0.5)\nf -> ff", "f moves without drawing"},
                {"axiom: x\nx -> f[+x]{-f+f+f}\nf -> ff", "f moves without drawing"},
                {"axiom: FX\nX -> X+Yf+\nY -> -fX-Y", "only the axiom draws"},
                {"axiom: F-g-g\nF -> F-g+F+g-F\ng -> gg", "g neither draws nor moves"}});
  expect_no_notes({"axiom: F\nF -> FfF\nf -> fff", "axiom: x\nx -> +{f+f+f}x\nf -> ff",
                   "axiom: g\ng -> F[+g]\nF -> FF", "move: f\naxiom: x\nx -> f+@Ox"});
}

}  // namespace
}  // namespace frond::test
