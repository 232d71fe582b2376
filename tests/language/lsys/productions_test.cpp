#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/language/support.hpp"

namespace frond::test {
namespace {

std::string get_ignored_symbol_names(std::string_view text) {
  std::string ignored_names;
  const Grammar grammar = read_grammar(text).grammar;
  for (const SymbolInfo& symbol_info : grammar.alphabet) {
    if (symbol_info.is_ignored) ignored_names += symbol_info.name;
  }
  return ignored_names;
}

// Returns `count` comma-separated names: "a0,a1,..." for `prefix` 'a'.
std::string make_parameter_list(char prefix, std::size_t count) {
  std::string list;
  for (std::size_t index = 0; index < count; ++index)
    list += fmt::format("{}{}{}", index > 0 ? "," : "", prefix, index);
  return list;
}

TEST(Productions, CombineContextsConditionsParametersAndWeights) {
  constexpr std::string_view text =
      "# Contexts, conditions, parameters and weights\ndefine: ratio = 0.7\nignore: + -\nseed: 3\naxiom: B "
      "A(1) C\n"
      "B < A(x) > C : x > 0.1 -> F(x) [+A(x*ratio)] A(x*ratio)\nF -> F[+F]F : 0.33\nF -> F[-F]F : 0.67\n";
  EXPECT_EQ(describe_productions(text),
            "B<A(_)>C:$0 0.1 > -> F($0)[+A($0 0.7 *)]A($0 0.7 *); F -> F[+F]F:0.33; F -> F[-F]F:0.67");
  EXPECT_EQ(get_ignored_symbol_names(text), "+-");
  const auto [grammar, notes, entry_name, render_settings] = read_grammar(text);
  EXPECT_EQ(notes, std::vector<std::string>{"the rule for 'F' on line 7 never applies: its 'F' has no "
                                            "parameters, but the one on line 6 has 1 parameter"});
  EXPECT_EQ(grammar.seed, 3);
  EXPECT_EQ(grammar.axiom_position, (SourcePosition{5, 8}));
  EXPECT_EQ(grammar.productions[0].position, (SourcePosition{6, 5}));
  EXPECT_EQ(grammar.productions[0].rank, 0);
  EXPECT_EQ(grammar.productions[1].rank, 1);
}

TEST(Productions, IndexParametersLeftToRight) {
  EXPECT_EQ(describe_productions("axiom: A(1)B(1,2)C(1)\nA(a) < B(b,c) C(d) > [A(e)] -> F(e,d,c,b,a)"),
            "A(_)<B(_,_)C(_)>[A(_)] -> F($4,$3,$2,$1,$0)");
}

TEST(Productions, AcceptConditionSyntaxVariants) {
  for (const std::string_view production :
       {"A(i):i<5=A(i+1)", "p1 : A(i) : i < 5 → A(i+1)", "* < A(i) > * : i<5 --> A (i+1)",
        "rules: (A(i):i<5->A(i+1))", "'A(i)' : i<5 => \"A(i+1)\""}) {
    EXPECT_EQ(describe_productions(fmt::format("axiom: A(0)\n{}", production)), "A(_):$0 5 < -> A($0 1 +)")
        << production;
  }
  EXPECT_EQ(describe_productions("axiom: A(0)\nA(t):t=0=B\nA(t):t>=1=C:t==2"),
            "A(_):$0 0 == -> B; A(_):$0 1 >= -> C:$0 2 ==; A(_):$0 1 >= -> A($0):$0 2 == neg 1 + 0 max");
  EXPECT_EQ(describe_productions("axiom: A(0)\nA(x) : x>0 ? 1 : x<-1 -> B\nA(x) : * -> C"),
            "A(_):$0 0 > 1 $0 -1 < ?: -> B; A(_) -> C");
}

TEST(Productions, AcceptSymbolsThatResembleDelimiters) {
  EXPECT_EQ(describe_productions("axiom: 01\n1 : * -> 0\n0 : generation>2 -> 1"),
            "1 -> 0; 0:generation 2 > -> 1");
  EXPECT_EQ(describe_productions("axiom: F-<\n*<->* -> +\n< -> F"), "- -> +; < -> F");
  EXPECT_EQ(describe_productions("axiom: A(1)\nA(width) -> #(width)//(width);(width=1)F;F : 2 # heavy"),
            "A(_) -> #($0)//($0);($0 1 ==)F;F:2");
  EXPECT_EQ(
      read_grammar("axiom: F\nF -> 'F+F'").notes,
      std::vector<std::string>{"the quotes around the successor on line 2 are not read as turtle symbols"});
}

TEST(Productions, TreatASpacedBarAsTurnAroundWithOneNote) {
  const std::vector<std::string> expected_notes{
      "the '|' in the rule on line 2 turns the turtle around; for a choice, give each successor its own rule "
      "with a weight such as ': 0.5'"};
  EXPECT_EQ(get_turtle_commands("axiom: F\nF -> F | f", 1), "F|f");
  for (const std::string_view productions :
       {"F -> F | G | f\nG -> F | G", "F -> FF\n   | G", "F -> FF |\n   G"})
    EXPECT_EQ(read_grammar(fmt::format("axiom: F\n{}", productions)).notes, expected_notes) << productions;
  for (const std::string_view productions : {"F -> F|G", "F -> | F", "F -> F(0 | 1) : 0 | 1", "| -> F",
                                             "turtle: | none\nF -> F | G", "readings: literal\nF -> F | G"})
    EXPECT_EQ(read_grammar(fmt::format("axiom: F | F\n{}", productions)).notes, std::vector<std::string>{})
        << productions;
}

TEST(Productions, AcceptValidAndRejectInvalidWeights) {
  for (const std::string_view productions :
       {"0 -> A : 0.25\n0 -> B : 3/4", "0 .25→ A\n0 0.75 → B", "0 --0.25--> A\n0 --.75--> B",
        "0(0.25) -> A\n0(.75) -> B", "0=A:0.25;0=B:0.75", "(0 -> A : .25), (0 -> B : .75)"}) {
    EXPECT_EQ(describe_productions(fmt::format("axiom: 0\n{}", productions)), "0 -> A:0.25; 0 -> B:0.75")
        << productions;
  }
  expect_parse_errors({{"axiom: F\nF -> FF : 1-2", 2, 11, "the rule for 'F' has a negative weight"},
                       {"axiom: F\nF -0.5 -> FF", 2, 3, "negative"},
                       {"axiom: F\nF .5 -> FF : 0.5", 2, 14, "two weights"},
                       {"axiom: F\nF : 0.5 -> FF", 2, 5, "always true"},
                       {"axiom: F\nF -> FF 50%", 2, 9, "a weight or symbols"},
                       {"axiom: F\nF -> FF (0.5)", 2, 9, "a weight or a parameter"}});
}

TEST(Productions, TreatASingleWeightAsAProbability) {
  EXPECT_EQ(describe_productions("axiom: A\nA -> B : 0.25"), "A -> B:0.25; A -> A:0.75");
  EXPECT_EQ(describe_productions("axiom: A\nA -> B : 1"), "A -> B:1");
  EXPECT_EQ(describe_productions("axiom: L(0)A(1)B(2)\nL(w) < A(x)B(y) -> C : w"),
            "L(_)<A(_)B(_) -> C:$0; L(_)<A(_)B(_) -> A($1)B($2):$0 neg 1 + 0 max");
  EXPECT_EQ(describe_productions("axiom: A\nL < A -> B : 0.25\nR < A -> C : 0.5"),
            "L<A -> B:0.25; L<A -> A:0.75; R<A -> C:0.5; R<A -> A:0.5");
  EXPECT_EQ(describe_productions("axiom: A(1)\nA(x) : x -> B : 0.25\nA(x) -> C : 0.5"),
            "A(_):$0 -> B:0.25; A(_) -> C:0.5");
}

TEST(Productions, AreRejectedIfTheyCanNeverApply) {
  expect_parse_errors({{"axiom: A(1)\nA(x) -> B\nA(x) : x > 1 -> C", 3, 1,
                        "on line 2, that always applies instead; put this one first"},
                       {"axiom: AB\nA -> C\nAB -> D", 3, 1, "put this one first"},
                       {"axiom: A\nB < A -> C\nDB < A > E -> D", 3, 6, "put this one first"},
                       {"axiom: A\nA -> B : 0.5\nA -> C", 3, 1, "give both weights"},
                       {"axiom: A\nA -> B\nA -> C : 0.5", 3, 1, "give both weights"},
                       {"axiom: F\nANGEL=45", 2, 1, "no word has 'A'"}});
  EXPECT_EQ(describe_productions("axiom: AB\nAB -> C\nA -> D\nB < A -> E"), "AB -> C; A -> D; B<A -> E");
}

TEST(Productions, AllowOverloadingByParameterCount) {
  EXPECT_EQ(describe_productions("axiom: F(1)A\nF(x) -> F F(x)\nA -> A(1)\nA(x) -> A"),
            "F(_) -> FF($0); A -> A(1); A(_) -> A");
  EXPECT_EQ(get_ignored_symbol_names("axiom: F+(30)A+[F(1)]\nContext Ignore: +F-"), "F++F");
  EXPECT_EQ(get_ignored_symbol_names("axiom: F+A[A(1)]\n#consider: A"), "F+");
}

TEST(Productions, RejectInvalidContexts) {
  EXPECT_EQ(describe_productions("axiom: A\nA > [[[[[[[[B]]]]]]]]C] -> F"), "A>[[[[[[[[B]]]]]]]]C] -> F");
  expect_parse_errors({{"axiom: A\nA > [[[[[[[[[B -> F", 2, 13, "8 nested branches"},
                       {"axiom: A\nA > B]C -> F", 2, 6, "ends with its branch"},
                       {"axiom: A\nB[ < A -> F", 2, 2, "no brackets"},
                       {"axiom: A\nA < [ -> [", 2, 5, "cannot have a context"},
                       {"axiom: A\nignore: +\n+ < A -> F", 3, 1, "contexts skip '+'"},
                       {"axiom: A\nignore: +[", 2, 10, "cannot be ignored"},
                       {"axiom: A\nignore: +\nconsider: A", 3, 1, "keep one"},
                       {"axiom: A\nA > -> F", 2, 3, "context is missing"},
                       {"axiom: A\nB < C < A -> F", 2, 7, "one '<'"}});
}

TEST(Productions, RequireMultiCharacterNamesToBeDeclared) {
  constexpr std::string_view text =
      "axiom: LeafletLeaf(1)L\nLeaflet : generation>1 -> Leaf(2) // stem\nmodules: Leaf, Leaflet stem";
  EXPECT_EQ(read_grammar(text).grammar.axiom.size(), 3);
  EXPECT_EQ(describe_productions(text), "Leaflet:generation 1 > -> Leaf(2)//stem");
  expect_parse_errors({{"axiom: Leaf\nLeaf -> F", 2, 1, "'modules:'"},
                       {"axiom: A\nA -> F Leaf(2)", 2, 8, "'modules:'"},
                       {"modules: Leaf\naxiom: A\nA -> Laef", 3, 6, "'Laef' reads as one name"},
                       {"modules: Seed\naxiom: A", 1, 10, "is a key"},
                       {"modules: A+\naxiom: A", 1, 10, "cannot name a module"}});
}

TEST(Productions, ContinueOnIndentedLines) {
  EXPECT_EQ(describe_productions(
                "axiom: A(1)\nA(x) ->\n  F(x)\n\t[+A(x>1 ? 1 : 2)] : 2\nB -> F\n  C -> F\n    G: F"),
            "A(_) -> F($0)[+A($0 1 > 1 2 ?:)]:2; B -> F; C -> F; G -> F");
  EXPECT_EQ(describe_productions("axiom: A\nA -> F\n  // [+F]\n  #note"), "A -> F");
  EXPECT_EQ(describe_productions("axiom: A\nA -> F\n  # [+F]\n  // left\n  /* F */ \n  [-F]"), "A -> F[-F]");
  expect_parse_errors({{"axiom: A\nA -> F\n# B -> F\n  [-F]", 4, 3, "expected a rule"}});
  expect_parse_errors({{"axiom: A\nA -> F\n  F(y)", 3, 5, "unknown name 'y'"},
                       {"axiom: A\nA -> F\n  //[+F]", 3, 3, "a comment or more"},
                       {"axiom: A\nA -> F\n  ///// F", 3, 3, "a comment or more"},
                       {"axiom: A\nA -> F\n  grows fast", 3, 3, "prose"},
                       {"axiom: A\nA -> F : 1\n  F", 2, 8, "a weight ends its rule"},
                       {"axiom: A\nA -> F\n\n  F", 4, 3, "expected a rule"}});
}

TEST(Productions, EnforceParameterPredecessorAndCountLimits) {
  const auto make_grammar_text = [](std::size_t right_parameter_count) {
    return fmt::format("axiom: A\nL({}) M({}) < A > R({}) -> F", make_parameter_list('a', max_parameters),
                       make_parameter_list('b', max_parameters),
                       make_parameter_list('c', right_parameter_count));
  };
  EXPECT_EQ(read_grammar(make_grammar_text(8)).grammar.alphabet.at(1).parameter_count, max_parameters);
  EXPECT_EQ(read_grammar("axiom: A\nAAAAAAAAAAAAAAAA -> F").grammar.productions.at(0).predecessor_tail.size(),
            max_predecessor_size - 1);
  std::string max_productions_text = "axiom: F";
  for (std::size_t count = 0; count < max_productions; ++count) max_productions_text += "\nF->F:1";
  EXPECT_EQ(read_grammar(max_productions_text).grammar.productions.size(), max_productions);
  expect_parse_errors(
      {{make_grammar_text(9), 2, 179, "a rule may declare 48"},
       {fmt::format("axiom: A\nA({}) -> F", make_parameter_list('a', 21)), 2, 73, "a module may have 20"},
       {"axiom: A\nAAAAAAAAAAAAAAAAA -> F", 2, 17, "16 symbols"},
       {max_productions_text + "\nF->F:1", 60'002, 1, "too many rules"}});
}

}  // namespace
}  // namespace frond::test
