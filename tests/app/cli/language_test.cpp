// End-to-end tests of the grammar language of The Algorithmic Beauty of Plants, through the command line.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"
#include "tests/support/markdown.hpp"

namespace frond {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using GrammarLanguageTest = CommandLineTest;

TEST_F(GrammarLanguageTest, ReferenceExamplesExportAndDeriveDocumentedWords) {
  int word_count = 0;
  for (const FencedBlock& block : read_fenced_blocks(FROND_SOURCE_DIR "/docs/grammar.md")) {
    if (block.language_tag == "lsys") {
      write_file(get_path("example.lsys"), block.text);
      EXPECT_THAT(get_stdout("frond export example.lsys -o -"), HasSubstr("</svg>")) << block.text;
    } else if (block.language_tag == "word") {
      EXPECT_EQ(get_stdout("frond derive example.lsys"), block.text);
      ++word_count;
    }
  }
  EXPECT_GE(word_count, 9);
}

TEST_F(GrammarLanguageTest, DerivePrintsParametersInShortestForm) {
  write_file(get_path("a.lsys"),
             "modules: Leaf\naxiom: Leaf(1.5,2)\nLeaf(x,y) -> Leaf(-x*0,y/3)F(0.1,1e20)\n");
  EXPECT_EQ(get_stdout("frond derive a.lsys -n 1 --steps"), "Leaf(1.5,2)\nLeaf(0,0.6666667)F(0.1,1e+20)\n");
}

TEST_F(GrammarLanguageTest, OptionsOverrideSeedAndConstants) {
  write_file(get_path("a.lsys"),
             "define: size = 2\nseed: 5\ngenerations: 5\naxiom: F(size)A\nA -> AA : 1\nA -> BA : 1\n");
  const std::string word = get_stdout("frond derive a.lsys");
  EXPECT_EQ(get_stdout("frond derive a.lsys --seed 5"), word);
  EXPECT_NE(get_stdout("frond derive a.lsys --seed 6"), word);
  EXPECT_EQ(get_stdout("frond derive a.lsys -D size=0.25 -n 0"), "F(0.25)A\n");
}

TEST_F(GrammarLanguageTest, DefaultGenerationCountsShapesOfUnpredictableGrammar) {
  write_file(get_path("a.lsys"), "axiom: A\nA -> f@oAAAAAAAAAA : 1\nA -> AAAAAAAAAA@o : 1\n");
  EXPECT_THAT(run_command("frond stats a.lsys").err, HasSubstr("no generation count is given; using 5"));
}

TEST_F(GrammarLanguageTest, DefaultGenerationOfUnpredictableGrammarIsFoundByDerivation) {
  write_file(get_path("a.lsys"), "angle: 20\naxiom: F\nF -> F[+F]F[-F]F : 1\nF -> FFFFF : 1\n");
  const ProcessResult result = run_command("frond stats a.lsys --json");
  EXPECT_THAT(result.err, HasSubstr("no generation count is given; using 7"));
  EXPECT_EQ(nlohmann::json::parse(result.out)["segments"], 78'125);
  EXPECT_THAT(get_stdout("frond check a.lsys"), HasSubstr("its size depends on the rules that apply"));
}

TEST_F(GrammarLanguageTest, StatsMeasuresIn3dAndCountsModulesByName) {
  write_file(get_path("a.lsys"), "generations: 0\nangle: 90\naxiom: F^F(2)@O(1){f+f}\n");
  const auto stats = nlohmann::json::parse(get_stdout("frond stats a.lsys --json"));
  EXPECT_EQ(stats["census"]["F"], 2);
  EXPECT_EQ(stats["segments"], 2);
  EXPECT_EQ(stats["shapes"], 2);
  EXPECT_EQ(stats["length"], 3.0);
  EXPECT_EQ(stats["bounds"], nlohmann::json::parse(R"({"min": [-1, 0, 0], "max": [0.5, 1.5, 3]})"));
}

TEST_F(GrammarLanguageTest, ExplainShowsSelectedProductions) {
  write_file(get_path("a.lsys"), "axiom: A(1)A(0)\nA(x) : x > 0 -> F(x)A(x-1)\n");
  EXPECT_THAT(get_stdout("frond explain a.lsys -n 1"),
              HasSubstr("0  A(1)A(0)      3       0  F(1)A(0)A(0)\n"));
}

TEST_F(GrammarLanguageTest, DeviceErrorsReportProductionAndLine) {
  write_file(get_path("a.lsys"), "generations: 4\naxiom: A(2)\nA(x) -> F(1/x)A(x-1)\n");
  expect_failure("frond derive a.lsys", 1,
                 "a.lsys:3:1: error: in generation 3, the rule for 'A' gives a value that is not finite");
  write_file(get_path("a.lsys"), "generations: 4\naxiom: A(1)\nA(x) -> FA(x-1) : x\nA(x) -> FA(x-1) : 1\n");
  expect_failure("frond stats a.lsys", 1,
                 "a.lsys:3:1: error: in generation 3, the rule for 'A' gives a negative weight");
  write_file(get_path("a.lsys"), "generations: 2\naxiom: AB\nA -> {FA\nB -> F}\n");
  expect_failure("frond export a.lsys -o a.png", 1,
                 "a.lsys:3:1: error: the rule for 'A' opens a polygon that is never closed");
  write_file(get_path("a.lsys"), "generations: 99\naxiom: A\nA -> \"(10)FA\n");
  expect_failure("frond export a.lsys -o a.png", 1, "beyond what a float can hold");
  write_file(get_path("a.lsys"), "axiom: F\n  +F\nF -> FF\n");
  expect_failure("frond derive a.lsys", 1, "a.lsys:2:3: error: this could be a title or more of the axiom");
}

TEST_F(GrammarLanguageTest, SunflowerHasDeclaredFloretAndPetalCounts) {
  const auto histogram = nlohmann::json::parse(get_stdout("frond stats sunflower --json")).at("census");
  EXPECT_EQ(histogram.at("Floret"), 700);
  EXPECT_EQ(histogram.at("Petal"), 55);
}

TEST_F(GrammarLanguageTest, LeafyBushHasBrownStemsAndGreenLeavesByDefault) {
  write_file(get_path("bush.lsys"),
             "n=7, δ=22.5\naxiom: A\nA -> [&FL!A]/////'[&FL!A]///////'[&FL!A]\nF -> S ///// F\n"
             "S -> F L\nL -> ['''^^{-f+f+f-|-f+f+f}]\n");
  expect_success("frond export bush.lsys --size 400x400 -o bush.png");
  const Image image = read_png(get_path("bush.png"));
  EXPECT_GT(std::ranges::count_if(image.pixels, [](Colour pixel) { return pixel.green > pixel.red + 30; }),
            15'000);
  EXPECT_GT(std::ranges::count_if(image.pixels, [](Colour pixel) { return pixel.red > pixel.green + 10; }),
            300);
  EXPECT_THAT(get_stdout("frond export bush.lsys -o bush.obj && cat bush.mtl"),
              AllOf(HasSubstr("newmtl"), HasSubstr("Kd")));
}

}  // namespace
}  // namespace frond
