#include "frond/frond.hpp"
#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using DefaultGenerationTest = CommandLineTest;

Generation compute_default_generation(const std::string& text) {
  return resolve_generations(get_test_device_handle(), read_model({"grammar", text, std::nullopt}))
      .generations;
}

TEST_F(DefaultGenerationTest, LibraryMatchesCommandLine) {
  const std::string text = "angle: 25\naxiom: F\nF -> F[+F]F : 1\nF -> F[-F]F : 1\n";
  const Model model = read_model({"weed", text, std::nullopt}, {});
  EXPECT_EQ(draw_figure(get_test_device_handle(), model).measures.lines, 59'049);
  EXPECT_THAT(export_model(get_test_device_handle(), model, {}, get_path("library.svg")),
              testing::ElementsAre("no generation count is given; using 10"));
  write_file(get_path("weed.lsys"), text);
  EXPECT_EQ(get_stdout("frond export weed.lsys -o -"), read_file(get_path("library.svg")));
}

TEST_F(DefaultGenerationTest, LimitsSymbolCountOfGrammarWithoutGeometry) {
  EXPECT_EQ(compute_default_generation("Blank {\n Angle 4\n Axiom g\n g=ggg+ggg-ggg+ggg\n}\n"), 6);
  const std::string long_successor = repeat_string("A", 100);
  EXPECT_EQ(compute_default_generation("axiom: FA\nA -> " + long_successor), 3);
  EXPECT_EQ(compute_default_generation("axiom: FA\nA -> " + long_successor + "\ninterpret:\nA ->"), 3);
  EXPECT_EQ(compute_default_generation("axiom: FA\nA -> " + long_successor + "\ninterpret:\nA -> " +
                                       repeat_string("f", 100)),
            2);
}

TEST_F(DefaultGenerationTest, StopsBeforeOversizedGeneration) {
  // Generation 2 has 10^10 symbols.
  EXPECT_EQ(compute_default_generation("axiom: FA\nA : generation > 0 -> " + repeat_string("A", 100'000)), 1);
}

}  // namespace
}  // namespace frond
