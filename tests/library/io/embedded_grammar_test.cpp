#include "library/model/metadata.hpp"
#include "library/model/model.hpp"
#include "library/model/svg_metadata.hpp"
#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"

namespace frond {
namespace {

using testing::HasSubstr;
using testing::Not;

class EmbeddedGrammarTest : public CommandLineTest {
 protected:
  // Exports `grammar` with --embed, then expects an identical export from that image alone, in another
  // directory.
  void expect_round_trip(const std::string& grammar, const std::string& options,
                         const std::string& extension) const {
    SCOPED_TRACE(grammar + ' ' + options + ' ' + extension);
    expect_success(
        fmt::format("mkdir -p away && frond export {0} {1} --embed -o away/a.{2} && cd away"
                    " && frond export a.{2} --embed -o b.{2} && cmp a.{2} b.{2}",
                    grammar, options, extension));
    EXPECT_EQ(get_stdout("frond derive away/a." + extension), get_stdout("frond derive " + grammar));
  }
};

TEST_F(EmbeddedGrammarTest, GrammarAndOptionsRoundTrip) {
  write_file(get_path("weed.lsys"),
             "define: r = 0.7\ndefine: s = r/2\naxiom: A(1)\nA(x) -> F(x)[&A(x*r)]/A(x*s) : 1\nA(x) -> "
             "F(x)[+A(x*r)]A(x) : 1\n");
  const std::string weed_arguments =
      "weed.lsys -n 6 --angle 31 --seed 5 -D r=0.9 --orbit 70,-10 --colour depth";
  expect_round_trip(weed_arguments, "--size 300x200", "png");
  expect_round_trip(weed_arguments,
                    "--view 0.123456789012345678,2,7.1234567891 --page 4x6in --margin 3 --stroke-width 1pt",
                    "svg");
  expect_round_trip("penrose-rhombs", "--plotter --pens 2", "svg");
}

TEST_F(EmbeddedGrammarTest, LibraryEntryAndAuxiliaryFilesAreSelfContained) {
  write_file(get_path("curves.l"),
             "One {\nAngle 4\nAxiom F\n}\nTwo {\nAngle 7\nAxiom X\nX=F+C3X@.9D\\20\n}\n");
  expect_round_trip("curves.l --entry two -n 6", "", "svg");
  write_file(get_path("model.l"),
             "#include \"n.h\"\nLsystem: 1\nderivation length: N\nAxiom: F\nF --> F[+F]F\nendlsystem\n");
  write_file(get_path("n.h"), "#define N 3\n");
  write_file(get_path("model.v"), "angle increment: 17\n");
  expect_round_trip("model.l", "", "svg");
}

TEST_F(EmbeddedGrammarTest, SpecialCharactersAreEscapedAndRoundTrip) {
  const std::string text =
      "# ]]> -- </frond:grammar></metadata><script>&quot;&amp; \\ \" \x01\x1b\x7f \xe2\x86\x92";
  for (const std::string& comment : {text, text + "\xff\xc0"}) {
    const std::string grammar = comment + "\r\ngenerations: 1\r\naxiom: F\r\n";
    write_file(get_path("odd.lsys"), grammar);
    expect_success(
        "frond export odd.lsys --embed -o a.svg && frond export odd.lsys --size 9x9 --embed -o a.png");
    EXPECT_EQ(get_stdout("xmllint --xpath 'count(/*/*[1]//*)' a.svg"), "1\n");
    EXPECT_EQ(load_file(get_path("a.svg")).bytes, grammar);
    EXPECT_EQ(load_file(get_path("a.png")).bytes, grammar);
  }
}

TEST_F(EmbeddedGrammarTest, ExplicitOptionsOverrideEmbeddedOnesAndIncompatibleOnesAreDropped) {
  expect_success("frond export dragon -n 4 --plotter --pens 3 --page A5 --dpi 50 --embed -o a.svg");
  EXPECT_THAT(get_stdout("frond check - -n 5 <a.svg"), HasSubstr(" 32 segments"));
  EXPECT_THAT(get_stdout("frond export a.svg --margin 20 -o -"), HasSubstr(R"(width="148mm")"));
  EXPECT_TRUE(get_stdout("frond export a.svg --size 90x70 -o -") ==
              get_stdout("frond export dragon -n 4 --size 90x70 -o -"));
  expect_success(
      "frond export a.svg -o a.obj && frond export a.svg -o a.png && frond export dragon -n 4 --page A5 "
      "--dpi 50 -o b.png && cmp a.png b.png");
  expect_failure("frond export a.svg -o a.svg", 1, "is the grammar itself");
}

TEST_F(EmbeddedGrammarTest, EachFrameEmbedsItsGenerationAndSharedCamera) {
  expect_success(
      "frond export dragon -n 3 --size 60x60 --frames --embed -o f.png && frond export f-0001.png -o a.png");
  EXPECT_THAT(get_stdout("frond check f-0001.png"), HasSubstr("generation 1 has"));
  EXPECT_TRUE(read_png(get_path("a.png")).pixels == read_png(get_path("f-0001.png")).pixels);
}

TEST_F(EmbeddedGrammarTest, LoadsLargeSvgAndReescapedMetadata) {
  expect_success(
      R"(frond export dragon -n 23 --embed -o a.svg && head -n 3 a.svg | sed 's/"grammar"/\&quot;grammar\&quot;/' >b.svg)");
  ASSERT_GT(std::filesystem::file_size(get_path("a.svg")), 16U << 20);
  ASSERT_THAT(read_file(get_path("b.svg")), HasSubstr("&quot;grammar&quot;"));
  EXPECT_THAT(get_stdout("frond check a.svg b.svg | grep -c 'generation 23 has'"), "2\n");
}

TEST_F(EmbeddedGrammarTest, EmbedsOnlyOnRequestAndReportsMissingOrOversizedGrammar) {
  expect_success("frond export dragon -n 2 -o a.svg && frond export dragon -n 2 --size 9x9 -o a.png");
  EXPECT_THAT(get_stdout("cat a.svg a.png"), Not(HasSubstr("axiom")));
  expect_failure("frond check a.svg", 1, "'a.svg' is an image with no embedded grammar");
  expect_failure("frond derive - <a.png", 1, "exported with --embed");
  write_file(get_path("long.lsys"), "axiom: F\n#" + std::string(1'200'000, '<'));
  expect_failure("frond export long.lsys --embed -o long.svg", 1, "too long to embed");
}

TEST_F(EmbeddedGrammarTest, CorruptImageIsRejectedOrYieldsIntactGrammar) {
  expect_success(
      "frond export dragon -n 1 --embed -o a.svg && frond export dragon -n 1 --size 9x9 --embed -o a.png");
  const std::string grammar = load_file(get_path("a.svg")).bytes;
  for (const char* name : {"a.svg", "a.png"}) {
    const std::string bytes = read_file(get_path(name));
    int error_count = 0;
    for (std::size_t size = 50; size < bytes.size(); ++size) {
      try {
        EXPECT_EQ(read_metadata(bytes.substr(0, size), name).value().grammar, grammar) << size;
      } catch (const std::runtime_error& error) {
        EXPECT_THAT(error.what(), HasSubstr(name));
        ++error_count;
      }
    }
    EXPECT_GT(error_count, 100);
  }
  for (const std::string& json :
       {std::string("[]"), std::string(R"({"grammar":{},"options":{}})"), std::string(100'000, '[')})
    EXPECT_THROW(read_metadata("<svg>" + format_metadata_element(json), "a.svg"), std::runtime_error);
  write_file(get_path("bad.svg"),
             "<svg>" + format_metadata_element(encode_metadata({"axiom: F", {{"size", "0x0"}}})));
  expect_failure("frond export bad.svg -n 0 -o -", 1, "'bad.svg' has an invalid embedded option");
}

}  // namespace
}  // namespace frond
