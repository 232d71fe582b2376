#include <gmock/gmock.h>

#include "language/reader/reader.hpp"
#include "library/model/auxiliary_file.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using testing::HasSubstr;

class FractintLibraryTest : public CommandLineTest {
 protected:
  void SetUp() override {
    write_file(get_path("curves.l"),
               "Bad {\nAngle 2\nAxiom F\n}\nKoch {\nAngle 6\nAxiom F\nF=F+F--F+F\n}\n"
               "Spiral {\nAngle 4\nAxiom X\nX=D\\30@.9X\n}\n");
  }
};

TEST_F(FractintLibraryTest, CheckListsValidEntriesAndReportsInvalidOnes) {
  const ProcessResult result = run_command("frond check curves.l -n 2");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out,
            "curves.l: Koch: generation 2 has 36 symbols and 16 segments\n"
            "curves.l: Spiral: generation 2 has 7 symbols and 2 segments\n");
  EXPECT_THAT(result.err, HasSubstr("curves.l:2:7: error: in entry 'Bad'"));
  EXPECT_EQ(get_stdout("frond check curves.l --entry koch"),
            "curves.l: Koch: generation 8 has 152916 symbols and 65536 segments\n");
}

TEST_F(FractintLibraryTest, SelectsEntryByName) {
  EXPECT_EQ(get_stdout("frond derive curves.l --entry SPIRAL -n 1"), "D\\30@.9X\n");
  EXPECT_THAT(run_command("frond derive curves.l -n 1").err, HasSubstr("using 'Koch'"));
  expect_failure("frond derive curves.l --entry Hilbert", 1, "there is no entry 'Hilbert'");
  expect_failure("frond derive curves.l --entry Bad", 1, "from 3 to 50");
}

TEST_F(FractintLibraryTest, ConvertPrintsEntryWithOverrides) {
  EXPECT_EQ(
      get_stdout("frond convert curves.l --entry Koch -n 3"),
      "# Koch, from curves.l\ngenerations: 3\nangle: 60\ninitial heading: -90\naxiom: F\nF -> F+F--F+F\n");
  EXPECT_EQ(get_stdout("frond convert curves.l --entry Spiral | frond derive - -n 1"), "D\\30@.9X\n");
}

TEST_F(CommandLineTest, ConvertPreservesConstantWithOverriddenValue) {
  write_file(get_path("a.txt"), "#define R 2\naxiom: F(R)");
  EXPECT_EQ(get_stdout("frond convert a.txt -D R=3"), "# a.txt\ndefine: R = 3\naxiom: F(R)\n");
}

TEST(AuxiliaryFileTest, LoadsOnlyFromGrammarDirectory) {
  const TemporaryDirectory parent_directory;
  const std::filesystem::path directory = parent_directory.get_path() / "model";
  create_directories(directory / "inner");
  write_file(parent_directory.get_path() / "outer.v", "outer");
  write_file(directory / "inner/inner.v", "inner");
  write_file(directory / "own.v", "own");
  write_file(directory / "large.v", std::string(max_grammar_bytes + 1, ' '));
  create_symlink("../outer.v", directory / "out.v");
  create_symlink("own.v", directory / "link.v");
  const Source grammar{"model.l", "", directory / "model.l"};

  EXPECT_EQ(load_auxiliary_file(grammar, "own.v").value().bytes, "own");
  EXPECT_EQ(load_auxiliary_file(grammar, "link.v").value().bytes, "own");
  EXPECT_FALSE(load_auxiliary_file(grammar, "absent.v"));
  EXPECT_FALSE(load_auxiliary_file({"<stdin>", "", std::nullopt}, "own.v"));
  for (const std::string& name :
       std::initializer_list<std::string>{"../outer.v", parent_directory.get_path() / "outer.v", "out.v",
                                          "inner/inner.v", "inner", "..", ".", "", "large.v"}) {
    EXPECT_THROW(load_auxiliary_file(grammar, name), GrammarError) << name;
  }
}

}  // namespace
}  // namespace frond
