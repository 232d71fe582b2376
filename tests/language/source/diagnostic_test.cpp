#include "language/source/diagnostic.hpp"

#include <gtest/gtest.h>

namespace frond {
namespace {

TEST(FormatError, PutsACaretUnderTheColumn) {
  EXPECT_EQ(format_error({{2, 6}, "unmatched"}, "a.lsys", "axiom: F\r\nF →\tF]\r\n"),
            "a.lsys:2:6: error: unmatched\nF → F]\n     ^");
}

TEST(FormatError, PointsJustPastTheEndOfALine) {
  EXPECT_EQ(format_error({{1, 7}, "missing"}, "a",
                         "\xEF\xBB\xBF"
                         "angle:"),
            "a:1:7: error: missing\nangle:\n      ^");
}

TEST(FormatError, OmitsTheSourceLineIfItDoesNotExist) {
  EXPECT_EQ(format_error({{}, "no axiom"}, "a", "F"), "a: error: no axiom");
  EXPECT_EQ(format_error({{5, 1}, "gone"}, "a", "F"), "a:5:1: error: gone");
}

TEST(FormatError, TruncatesALongLineAroundTheColumn) {
  const std::string line = std::string(10'000, 'F') + ']' + std::string(10'000, 'G');
  EXPECT_EQ(format_error({{1, 10'001}, "here"}, "a", line),
            "a:1:10001: error: here\n..." + line.substr(9'950, 100) + "...\n" + std::string(53, ' ') + '^');
  EXPECT_EQ(format_error({{1, 1}, "here"}, "a", line),
            "a:1:1: error: here\n" + line.substr(0, 100) + "...\n^");
}

TEST(FormatError, ReplacesControlCharacters) {
  EXPECT_EQ(format_error({{1, 6}, "here"}, "a\x1B", "\x1B[2J\xFF]\xC2\x9B"),
            "a\uFFFD:1:6: error: here\n\uFFFD[2J\uFFFD]\uFFFD\n     ^");
}

}  // namespace
}  // namespace frond
