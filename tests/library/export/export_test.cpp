#include <algorithm>
#include <cmath>

#include "library/model/model.hpp"
#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"
#include "tests/support/image_coverage.hpp"

namespace frond {
namespace {

using ExportTest = CommandLineTest;

bool is_dark(Colour pixel) { return pixel.green < 150; }

TEST_F(ExportTest, PngMatchesSvgForEveryBundledGrammar) {
  std::vector<std::string> cases = list_bundled_names();
  ASSERT_GE(cases.size(), 12U);
  cases.emplace_back("pythagoras --view 100,700,300");
  for (const std::string& grammar : cases) {
    SCOPED_TRACE(grammar);
    expect_success(fmt::format(
        "frond export {0} --size 500x400 -o direct.png && frond export {0} --size 500x400 -o a.svg"
        " && rsvg-convert a.svg -o converted.png",
        grammar));
    const Image direct = read_png(get_path("direct.png"));
    const Image converted = read_png(get_path("converted.png"));
    ASSERT_EQ(direct.size, (ImageSize{500, 400}));
    ASSERT_EQ(converted.size, direct.size);
    const RenderSettings render_settings =
        read_model(load_bundled_source(grammar.substr(0, grammar.find(' '))), {}).render_settings;
    EXPECT_EQ(direct.pixels.back(), render_settings.background.value_or(Colour{255, 255, 255}));
    EXPECT_EQ(converted.pixels.back(), direct.pixels.back());
    if (grammar == "shell") {
      // Its stripes are sphere intersections, which the painter's algorithm cannot reproduce.
      EXPECT_NEAR(count_covered_pixels(converted) / count_covered_pixels(direct), 1, 0.02);
      continue;
    }
    EXPECT_EQ(count_unmatched_pixels(direct, converted), 0U);
    EXPECT_EQ(count_unmatched_pixels(converted, direct), 0U);
    const std::vector<int> errors = compute_colour_errors(direct, converted);
    ASSERT_GT(errors.size(), 500U);
    EXPECT_LT(errors[errors.size() / 2], 40);
  }
}

TEST_F(ExportTest, FittedViewIncludesLineWidth) {
  write_file(get_path("log.lsys"), "width unit: 1\naxiom: !(3)F\n");
  expect_success("frond export log.lsys -n 0 --angle 90 --size 100x100 -o log.png");
  const Image image = read_png(get_path("log.png"));
  EXPECT_FALSE(has_foreground_near(image, 50, 0));
  EXPECT_TRUE(has_foreground_near(image, 50, 6));
  EXPECT_TRUE(has_foreground_near(image, 50, 93));
  EXPECT_FALSE(has_foreground_near(image, 50, 99));
}

TEST_F(ExportTest, OptionsMatchEquivalentGrammarSettings) {
  const std::string grammar_text = "generations: 4\nangle: 30\naxiom: F\nF -> F[&F]/F : 1\nF -> F[+F]F : 1\n";
  write_file(get_path("bare.lsys"), grammar_text);
  const std::string default_output = get_stdout("frond export bare.lsys -o -");
  for (const auto& [setting, option] : {std::pair{"orbit: -70 40", "--orbit -70,40"},
                                        {"seed: 18446744073709551615", "--seed 18446744073709551615"},
                                        {"colour by: depth", "--colour depth"},
                                        {"colour by: position", "--color position"}}) {
    write_file(get_path("set.lsys"), fmt::format("{}\n{}", setting, grammar_text));
    const std::string option_output = get_stdout(fmt::format("frond export bare.lsys {} -o -", option));
    EXPECT_TRUE(option_output == get_stdout("frond export set.lsys -o -")) << option;
    EXPECT_FALSE(option_output == default_output) << option;
  }
}

TEST_F(ExportTest, RejectsInvalidSeedOrbitOrColour) {
  for (const std::string option : {"--seed 18446744073709551616", "--seed -1", "--orbit 30", "--orbit 1,2,3",
                                   "--orbit 0,91", "--orbit nan,0", "--colour red"}) {
    expect_failure("frond export plant -o - " + option, 2, option.substr(0, option.find(' ')) + " ");
  }
}

TEST_F(ExportTest, ViewUsesTurtleUnitsWithYUp) {
  write_file(get_path("hook.lsys"), "axiom: FF+F\nangle: 90\ngenerations: 0\n");
  expect_success("frond export hook.lsys --view -1,1,4 --size 400x400 -o hook.PNG");
  const Image image = read_png(get_path("hook.PNG"));
  EXPECT_TRUE(has_foreground_near(image, 300, 290));
  EXPECT_TRUE(has_foreground_near(image, 210, 100));
  EXPECT_FALSE(has_foreground_near(image, 300, 310));
  EXPECT_FALSE(has_foreground_near(image, 190, 100));
}

TEST_F(ExportTest, LargeSvgIsCompactAndOpensInOtherPrograms) {
  expect_success("frond export plant -n 10 -o plant.svg");
  EXPECT_LE(std::filesystem::file_size(get_path("plant.svg")), 8 * 1'571'328U);
  expect_success("xmllint --noout plant.svg && rsvg-convert --width 200 plant.svg -o plant.png");
  EXPECT_GT(std::ranges::count_if(read_png(get_path("plant.png")).pixels, is_dark), 500);
  expect_success("frond export dragon -n 23 -o dragon.svg && xmllint --noout dragon.svg");
}

TEST_F(ExportTest, EmptyGeometryProducesBlankImageAndNote) {
  const ProcessResult result = run_command("frond export plant -n 0 -o blank.png");
  EXPECT_THAT(result.err, testing::HasSubstr("generation 0 draws nothing"));
  EXPECT_EQ(std::ranges::count_if(read_png(get_path("blank.png")).pixels, is_dark), 0);
}

TEST_F(ExportTest, FailedWritePreservesExistingFileAndLeavesNoTemporaryFile) {
  write_file(get_path("plant.svg"), "old");
  expect_failure("trap '' XFSZ; ulimit -f 4000; frond export plant -n 10 -o plant.svg", 1,
                 "cannot write 'plant.svg'");
  EXPECT_EQ(read_file(get_path("plant.svg")), "old");
  EXPECT_EQ(get_stdout("ls -A"), "plant.svg\n");
  expect_failure("frond export plant -o nowhere/plant.svg", 1, "No such file or directory");
}

TEST_F(ExportTest, ReplacesSymlinkTargetAndPreservesPermissions) {
  EXPECT_EQ(
      get_stdout(
          "touch real.svg && chmod 600 real.svg && ln -s real.svg link.svg && frond export plant -o link.svg"
          " && stat -c %a real.svg && readlink link.svg && tail -n 1 real.svg"),
      "600\nreal.svg\n</svg>\n");
}

TEST_F(ExportTest, CreatesTargetOfDanglingSymlink) {
  EXPECT_EQ(get_stdout("mkdir in && ln -s ../second.svg in/link.svg && ln -s real.svg second.svg"
                       " && frond export plant -o in/link.svg && readlink in/link.svg && tail -n 1 real.svg"),
            "../second.svg\n</svg>\n");
  expect_failure("ln -s loop.svg loop.svg && frond export plant -o loop.svg", 1, "cannot write 'loop.svg'");
  expect_failure("ln -s absent/../back.svg back.svg && frond export plant -o back.svg", 1,
                 "cannot write 'back.svg'");
}

TEST_F(ExportTest, NeverOverwritesGrammarFile) {
  write_file(get_path("odd.svg"), "axiom: F\n");
  expect_failure("frond export odd.svg -o ./odd.svg", 1, "is the grammar itself");
  EXPECT_EQ(read_file(get_path("odd.svg")), "axiom: F\n");
}

}  // namespace
}  // namespace frond
