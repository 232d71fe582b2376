#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "language/source/number_format.hpp"
#include "tests/faults/shim.hpp"
#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/test_grammars.hpp"

namespace frond {
namespace {

using Count = std::size_t;

// Repeats `pattern` `count` times, replacing {0} with the index of the repetition.
std::string repeat_with_index(std::string_view pattern, Count count) {
  std::string text;
  for (Count index = 0; index < count; ++index) text += fmt::format(fmt::runtime(pattern), index);
  return text;
}

std::string make_nested_text(std::string_view opening, std::string_view middle, std::string_view closing,
                             Count depth) {
  return repeat_string(opening, depth).append(middle) + repeat_string(closing, depth);
}

std::string pad_text(std::string text, Count size) {
  text.resize(size - 1, ' ');
  return text + '\n';
}

// Returns `count` distinct modules: 16 names, each with an increasing parameter count.
std::string make_distinct_modules(Count count) {
  std::string text;
  for (Count index = 0; index < count; ++index)
    text += fmt::format("{}(1{})", static_cast<char>('H' + index % 16), repeat_string(",1", index / 16));
  return text;
}

std::string make_cpfg_model(const std::string& preamble, const std::string& productions) {
  return preamble + "\nLsystem: 1\nderivation length: 1\naxiom: A\n" + productions + "\nendlsystem\n";
}

std::string make_sum_expression(Count size) {
  return (size % 2 == 0 ? "-x" : "x") + repeat_string("+x", (size - 1) / 2);
}

struct Limit {
  std::string documentation_row;  // in docs/limits.md
  Count max_value;
  std::string message;
  std::function<std::string(Count)> make_text;
};

std::vector<Limit> get_lsys_limits() {
  return {
      {"Bytes in a file", 16 << 20, "the file is too large",
       [](Count n) { return pad_text("axiom: F\n#", n); }},
      {"Generations", 1'000'000, "from 0 to 1000000",
       [](Count n) { return fmt::format("axiom: F\ngenerations: {}", n); }},
      {"Different symbols", 250, "too many different symbols",
       [](Count n) { return "axiom: " + make_distinct_modules(n); }},
      {"Rules,", 60'000, "too many rules",
       [](Count n) { return "axiom: A(1)\n" + repeat_with_index("A(x) : x == {} -> F\n", n); }},
      {"Parameters of a module", 20, "too many parameters",
       [](Count n) { return "axiom: A(" + repeat_string("1,", n - 1) + "1)"; }},
      {"Parameters that a rule names", 48, "too many parameters",
       [](Count n) { return "axiom: F\nF > " + repeat_with_index("A(x{})", n) + " -> F"; }},
      {"Symbols in a predecessor", 16, "a predecessor may have",
       [](Count n) { return "axiom: F\n" + repeat_string("F", n) + " -> F"; }},
      {"Branches that a right context is inside", 8, "a context may enter",
       [](Count n) { return "axiom: F\nF > " + make_nested_text("[", "F", "]", n) + " -> F"; }},
      {"Values and operations in an expression", 1000, "too long",
       [](Count n) { return "axiom: F(1)\nF(x) -> F(" + make_sum_expression(n) + ")"; }},
      {"Levels of an expression", 100, "it may have 100 levels",
       [](Count n) { return "axiom: F(1)\nF(x) -> F(" + make_nested_text("(", "x", ")", n - 1) + ")"; }},
      {"Intermediate values", 16, "nested too deeply",
       [](Count n) { return "axiom: F(1)\nF(x) -> F(" + make_nested_text("x-(", "x", ")", n - 1) + ")"; }},
      {"`depth:`", 1000, "from 1 to 1000",
       [](Count n) { return fmt::format("axiom: A\ninterpret:\ndepth: {}\nA -> F", n); }},
      {"Colours in a palette", 256, "too many colours",
       [](Count n) { return "axiom: F\npalette:" + repeat_string(" #123456", n); }}};
}

std::vector<Limit> get_cpfg_limits() {
  return {
      {"Parameters of a macro", 100, "a macro may have",
       [](Count n) { return make_cpfg_model("#define M(" + repeat_with_index("p{},", n - 1) + "q) F", ""); }},
      {"Macro calls", 100, "macro calls may nest",
       [](Count n) {
         return make_cpfg_model("#define M(x) x", "A --> " + make_nested_text("M(", "F", ")", n));
       }},
      {"Levels of an expression or", 100, "an expression may nest",
       [](Count n) { return make_cpfg_model("", "A(x) --> F(" + make_nested_text("(", "x", ")", n) + ")"); }},
      {"Levels of an expression or", 100, "a condition may nest",
       [](Count n) { return make_cpfg_model("#if " + make_nested_text("(", "1", ")", n) + "\n#endif", ""); }},
      {"Modules in a predecessor", 256, "a predecessor may have",
       [](Count n) { return make_cpfg_model("", repeat_string("A", n) + " --> F"); }},
      {"Branches that a right context closes", 32, "a context may close",
       [](Count n) { return make_cpfg_model("", "A > " + repeat_string("[F]", n) + " --> F"); }},
      {"`maximum depth:`", 10'000, "from 0 to 10000", [](Count n) {
         return make_cpfg_model("", fmt::format("homomorphism\nmaximum depth: {}\nA --> F", n));
       }}};
}

class LimitsTest : public CommandLineTest {
 protected:
  static void expect_documented(const std::string& documentation_row, const std::string& expected_value) {
    const std::string documentation = read_file(FROND_SOURCE_DIR "/docs/limits.md");
    const std::size_t start = documentation.find("| " + documentation_row);
    ASSERT_NE(start, std::string::npos) << documentation_row;
    EXPECT_THAT(documentation.substr(start, documentation.find('\n', start) - start),
                testing::HasSubstr(expected_value));
  }

  // Limits CPU time, which unlike wall time does not depend on system load.
  void expect_limit_error(const std::string& command, int status, const std::string& message) const {
    expect_failure("ulimit -t 1 && ulimit -v 500000 && " + command, status, message);
  }

  void expect_limit_error_for_text(const std::string& text, const std::string& message) const {
    write_file(get_path("past"), text);
    expect_limit_error("frond derive past", 1, message);
  }

  // The driver needs more address space, in proportion to its thread count.
  void expect_limit_error_with_device(const std::string& arguments, const std::string& message) const {
    expect_failure(
        "ulimit -t 1 && ulimit -v 1500000 && POCL_MAX_PTHREAD_COUNT=2 frond " + arguments + " --device cpu",
        1, message);
  }

  void expect_exact_limits(const std::vector<Limit>& limits) const {
    for (const auto& [documentation_row, max_value, message, make_text] : limits) {
      SCOPED_TRACE(documentation_row);
      expect_documented(documentation_row, format_count(max_value));
      write_file(get_path("within"), make_text(max_value));
      EXPECT_THAT(get_stdout("frond check within"), testing::HasSubstr("within"));
      expect_limit_error_for_text(make_text(max_value + 1), message);
      if (max_value <= 1000) expect_limit_error_for_text(make_text(100 * max_value), "error: ");
    }
  }
};

TEST_F(LimitsTest, EnforcesDocumentedLsysLimits) { expect_exact_limits(get_lsys_limits()); }

TEST_F(LimitsTest, EnforcesDocumentedCpfgLimits) { expect_exact_limits(get_cpfg_limits()); }

TEST_F(LimitsTest, RejectsExcessiveCpfgExpansion) {
  expect_limit_error_for_text(pad_text(make_cpfg_model("", ""), 2'097'153), "may have 2097152 characters");

  std::string doubling_macros = "#define M0 FF\n";
  for (int level = 1; level <= 60; ++level)
    doubling_macros += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
  std::string text = make_cpfg_model(doubling_macros, "A --> M60");
  expect_limit_error_for_text(text, "may expand to 1048576 characters");

  write_file(get_path("empty.h"), "");
  expect_limit_error_for_text(make_cpfg_model(repeat_string("#include \"empty.h\"\n", 101), ""),
                              "may include 100 files");
  write_file(get_path("self.h"), "#include \"self.h\"\n");
  expect_limit_error_for_text(make_cpfg_model("#include \"self.h\"", ""), "may nest 16 deep");

  expect_limit_error_for_text(make_cpfg_model("", repeat_string("A --> F\n", 60'001)),
                              "may expand to 60000 rules");
}

TEST_F(LimitsTest, RejectsInfiniteInput) {
  expect_limit_error("frond check /dev/zero", 1, "the file is too large");
  expect_limit_error("yes F | frond derive -", 1, "the file is too large");
}

TEST_F(LimitsTest, RejectsOutOfRangeOptions) {
  expect_limit_error("frond derive plant -n 1000001", 2, "1000000");
  expect_limit_error("frond stats plant --repeat 10001", 2, "10000");
  const std::string png_command = "frond export plant -o plant.png ";
  expect_limit_error(png_command + "--size 32769x10", 2, "32768");
  expect_limit_error(png_command + "--page 10001x100mm", 2, "10000 mm");
  expect_limit_error(png_command + "--page A4 --dpi 4801", 2, "4800");
  expect_limit_error(png_command + "--view 0,0,1e151", 2, "1e+150");
  expect_limit_error(png_command + "--view 0,0,1e-101", 2, "1e-100");
  expect_limit_error("frond export plant -o plant.svg --plotter --pens 257", 2, "256");
}

TEST_F(LimitsTest, RejectsOversizedExports) {
  expect_limit_error("frond export pythagoras -n 26 -o tree.svg", 1, "50,000,000");
  expect_limit_error("frond export pythagoras -n 26 -o tree.obj", 1, "50,000,000");
  expect_limit_error("frond export plant -o plant.png --page A0 --dpi 4800", 1, "32768");
  expect_limit_error("printf 'axiom: F' | frond export - -n 10000 --frames -o line.png", 1, "9999");
  write_file(get_path("long.lsys"), pad_text("axiom: F\n#", 7'000'001));
  expect_limit_error_with_device("export long.lsys --embed -o long.svg", "7,000,000");
}

TEST_F(LimitsTest, RejectsOversizedWords) {
  const std::string streaming_limit = "10,000,000,000,000";
  expect_limit_error_with_device("derive pythagoras -n 46", streaming_limit);
  expect_limit_error_with_device("stats pythagoras -n 1000000", streaming_limit);
  expect_limit_error_with_device("export pythagoras -n 1001 -o tree.png", streaming_limit);
  // Also compiles the kernels, so that compilation does not count against the CPU time limit below.
  expect_success("frond explain pythagoras -n 13 --device cpu >table");
  expect_limit_error_with_device("explain pythagoras -n 14", "100,000");
}

TEST_F(LimitsTest, RejectsOversizedPolygon) {
  expect_documented("Times that a polygon", "1,000,000");
  write_file(get_path("star"), "axiom: {A}\nA -> AA\ninterpret:\nA -> f+(170.03)");
  expect_success("frond export star -n 6 -o a.obj --device cpu");
  const std::string ulimit_prefix = "ulimit -t 20 && ulimit -v 2500000 && POCL_MAX_PTHREAD_COUNT=2 ";
  expect_failure(ulimit_prefix + "frond export star -n 13 -o a.obj --device cpu", 1,
                 "crosses itself more than 1,000,000 times");
  expect_failure(make_shim_prefix("SHIM_GROUP=64 SHIM_LOCAL=32") + "frond export star -n 33 -o a.png", 1,
                 "generation 33 is too large");
}

TEST_F(LimitsTest, ReportsGenerationReachedAtProcessMemoryLimit) {
  write_file(get_path("context"), "axiom: FF\nF < F -> FFF\n");
  write_file(get_path("parameters"), "axiom: F(1)F(1)\nF(y) < F(x) -> F(x)F(y)F(1)\n");
  // Also compiles the kernels, so that compilation does not count against the CPU time limit below.
  expect_success(
      "frond stats context -n 3 --device cpu >table && frond stats parameters -n 3 --device cpu >table");
  for (const std::string limit : {"-v 1200000", "-d 600000"}) {
    for (const char* command : {"stats context", "derive parameters"}) {
      expect_failure(
          fmt::format("ulimit -t 30 && ulimit {} && POCL_MAX_PTHREAD_COUNT=2 frond {} -n 40 --device cpu",
                      limit, command),
          1, "note: the word reached generation");
    }
  }
}

TEST_F(LimitsTest, ReportsInsufficientMemoryForCompiler) {
  expect_failure(
      "ulimit -v 600000 && POCL_CACHE_DIR=$PWD POCL_MAX_PTHREAD_COUNT=2 timeout 60 frond derive plant "
      "--device cpu",
      1, "compiling the kernels needs 256.0 MiB");
}

TEST_F(LimitsTest, BoundsMemoryOfPendingSlices) {
  expect_documented("Slices that wait", "512 MiB");
  // Each generation adds one pending slice after the apex.
  write_file(get_path("trail"), "axiom: A\nA : generation > 0 -> AB\nB -> " + std::string(3'000'000, 'F'));
  const std::string derive_prefix =
      "ulimit -t 20 && ulimit -v 2500000 && POCL_MAX_PTHREAD_COUNT=2 frond derive ";
  expect_failure(derive_prefix + "trail -n 1000 --device cpu", 1, "of device memory; the limit is 512.0 MiB");
  write_file(get_path("endless"), "axiom: A\nA -> AAA : 9\nA -> F : 1");
  expect_failure(derive_prefix + "endless -n 1000000 --device cpu", 1, "could never finish");
}

}  // namespace
}  // namespace frond
