#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

constexpr const char* cropping_note =
    "saved.lsys: note: the grammar's 'view:' crops the drawing; --view fit shows all of it\n";

class StoredViewTest : public CommandLineTest {
 protected:
  StoredViewTest() {
    const std::string grammar = "generations: 3\nangle: 25\naxiom: F\nF -> F[+F]F[-F]F\n";
    write_file(get_path("plain.lsys"), grammar);
    write_file(get_path("saved.lsys"), "view: 0, 13, 30\n" + grammar);
  }
};

TEST_F(StoredViewTest, FitMatchesGrammarWithoutView) {
  for (const char* options : {"", "--page A6", "--plotter", "--embed"}) {
    EXPECT_TRUE(get_stdout(fmt::format("frond export saved.lsys -n 5 --view fit {} -o -", options)) ==
                get_stdout(fmt::format("frond export plain.lsys -n 5 {} -o -", options)))
        << options;
  }
  expect_success(
      "frond export saved.lsys -n 4 --size 50x50 --view fit --frames --embed -o a.png && "
      "frond export plain.lsys -n 4 --size 50x50 --frames --embed -o b.png && "
      "frond export a-0004.png -o a.svg && frond export b-0004.png -o b.svg && cmp a.svg b.svg");
}

TEST_F(StoredViewTest, FitIgnoresEmbeddedView) {
  expect_success("frond export plain.lsys --view 0,0,2 --embed -o a.svg");
  EXPECT_TRUE(get_stdout("frond export a.svg --view fit -o -") == get_stdout("frond export plain.lsys -o -"));
}

TEST_F(StoredViewTest, PrintsNoteWhenViewCropsGeometry) {
  for (const char* options : {"-o a.svg", "--page A6 -o a.svg", "--size 50x50 --frames -o a.png"})
    EXPECT_THAT(run_command(fmt::format("frond export saved.lsys -n 5 {}", options)).err, cropping_note)
        << options;
  for (const char* options : {"-o a.svg", "-n 5 --view fit -o a.svg", "-n 5 --view 0,13,30 -o a.svg",
                              "-n 4 -o a.obj", "-n 4 --view fit -o a.obj"})
    EXPECT_EQ(run_command(fmt::format("frond export saved.lsys {}", options)).err, "") << options;
}

}  // namespace
}  // namespace frond
