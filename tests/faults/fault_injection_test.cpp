#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/faults/shim.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

// Keeps the function name and the address of its direct caller.
std::string truncate_call_site(const std::string& site) {
  return site.substr(0, site.find(':', site.find(':') + 1) + 1);
}

class FaultInjectionTest : public CommandLineTest {
 protected:
  // Injects a failure at each call site that no earlier command has reached, and at each clEnqueue* site.
  // With SHIM_EACH=1 in the environment it fails every individual call, which takes several minutes.
  // `shell_prefix` is prepended to each command.
  void fail_each_call(const std::string& arguments, const std::string& output_file = "",
                      const std::string& shell_prefix = "") {
    static std::set<std::string> all_tested_sites;
    if (std::getenv("SHIM_EACH") != nullptr) all_tested_sites.clear();
    // The first run may compile programs that later runs load from the cache.
    ASSERT_EQ(run_command(shell_prefix + "frond " + arguments).status, 0);
    std::filesystem::remove(get_path("sites"));
    const ProcessResult baseline =
        run_command(shell_prefix + make_shim_prefix("SHIM_LIST=sites") + "frond " + arguments);
    ASSERT_EQ(baseline.status, 0) << baseline.err;
    const std::string baseline_file = output_file.empty() ? "" : read_file(get_path(output_file));

    std::istringstream sites(read_file(get_path("sites")));
    std::filesystem::remove(get_path("sites"));
    std::set<std::string> command_sites;
    for (std::string site; std::getline(sites, site);) {
      // Reads occur while output is being written, so they are distinguished by their full call stack.
      if (!site.starts_with("clEnqueueReadBuffer")) site = truncate_call_site(site);
      if (!command_sites.insert(site).second ||
          (!all_tested_sites.insert(site).second && !site.starts_with("clEnqueue")))
        continue;
      SCOPED_TRACE(fmt::format("SHIM_FAIL={} frond {}", site, arguments));
      if (!output_file.empty()) write_file(get_path(output_file), "earlier");
      const std::string directory_listing = get_stdout("ls -A");
      const ProcessResult result = run_command(fmt::format("{}{}timeout 60 frond {}", shell_prefix,
                                                           make_shim_prefix("SHIM_FAIL=" + site), arguments));
      expect_clean_exit(site, result);
      if (result.status == 0 && !arguments.starts_with("stats")) {
        EXPECT_EQ(result.out, baseline.out);
      }
      if (output_file.empty()) continue;
      EXPECT_EQ(read_file(get_path(output_file)), result.status == 0 ? baseline_file : "earlier");
      EXPECT_EQ(get_stdout("ls -A"), directory_listing);
    }
    EXPECT_GE(command_sites.size(), 5);
  }

 private:
  static void expect_clean_exit(const std::string& site, const ProcessResult& result) {
    const std::string function = site.substr(0, site.find(':'));
    // A failure of these calls is harmless after the work has completed.
    if (result.status == 0 && (function.starts_with("clRelease") || function == "clFinish")) return;
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_THAT(result.err,
                testing::ContainsRegex("frond: error: OpenCL failed while [a-z]+ing .*returned -5"));
    EXPECT_EQ(result.out, "");
  }
};

TEST_F(FaultInjectionTest, ShimWrapsEveryImportedOpenClFunction) {
  const auto list_opencl_symbols = [&](const std::string& symbol_kind, const std::string& file) {
    return get_stdout(
        fmt::format("nm -D --{}-only '{}' | grep -o ' cl[A-Z][A-Za-z]*' | sort -u", symbol_kind, file));
  };
  const std::string wrapped_functions = list_opencl_symbols("defined", FROND_SHIM);
  std::istringstream called_functions(list_opencl_symbols("undefined", FROND_PROGRAM_DIRECTORY "/frond"));
  int count = 0;
  for (std::string name; called_functions >> name; ++count)
    EXPECT_THAT(wrapped_functions, testing::HasSubstr(name + '\n'));
  EXPECT_GE(count, 20);
}

TEST_F(FaultInjectionTest, DevicesCommandReportsFailedCalls) { fail_each_call("devices"); }

TEST_F(FaultInjectionTest, DeriveCommandReportsFailedCalls) {
  fail_each_call("derive pythagoras -n 4");
  fail_each_call("derive hogeweg-a -n 6 --passes device");
  fail_each_call("derive row-of-trees -n 2 --passes device");
}

TEST_F(FaultInjectionTest, ProgramBuildReportsFailedCalls) {
  fail_each_call("derive pythagoras -n 4", "", "rm -f cache/*/*.program; POCL_CACHE_DIR=cache ");
}

TEST_F(FaultInjectionTest, ExplainCommandReportsFailedCalls) { fail_each_call("explain pythagoras -n 3"); }

TEST_F(FaultInjectionTest, StatsCommandReportsFailedCalls) { fail_each_call("stats pythagoras -n 4"); }

TEST_F(FaultInjectionTest, SvgExportReportsFailedCalls) {
  fail_each_call("export stochastic-weeds -n 2 -o out.svg", "out.svg");
  fail_each_call("export leafy-bush -n 3 -o out.svg", "out.svg");
}

TEST_F(FaultInjectionTest, ObjExportReportsFailedCalls) {
  fail_each_call("export leafy-bush -n 3 -o out.obj", "out.obj");
}

TEST_F(FaultInjectionTest, PngExportReportsFailedCalls) {
  fail_each_call("export pythagoras -n 4 --size 64x64 -o out.png", "out.png");
  fail_each_call("export leafy-bush -n 3 --size 64x64 -o out.png", "out.png");
}

}  // namespace
}  // namespace frond
