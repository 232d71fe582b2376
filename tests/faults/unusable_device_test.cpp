#include <ostream>
#include <string>

#include "tests/faults/shim.hpp"
#include "tests/support/cli/command_line_fixture.hpp"

namespace frond {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* hide_real_platforms = "OCL_ICD_FILENAMES= OCL_ICD_VENDORS=. ";
constexpr const char* derive_command = "frond derive pythagoras -n 1";

struct DriverFault {
  std::string name;  // the value of SHIM_MOCK
  std::string expected_reason;
};

void PrintTo(const DriverFault& fault, std::ostream* stream) { *stream << fault.name; }

class UnusableDeviceTest : public CommandLineTest, public testing::WithParamInterface<DriverFault> {
 protected:
  const std::string mock_prefix_ = make_shim_prefix("SHIM_MOCK=" + GetParam().name);
  const std::string expected_reason_ = GetParam().expected_reason;
};

TEST_P(UnusableDeviceTest, IsListedWithReasonAndNotSelected) {
  EXPECT_THAT(get_stdout(mock_prefix_ + "frond devices"),
              AllOf(testing::StartsWith("  0  "), HasSubstr("\n     unusable: " + expected_reason_),
                    HasSubstr("\n* ")));
}

TEST_P(UnusableDeviceTest, IsSkippedWithNoteIfRankedAboveSelectedDevice) {
  const bool has_real_gpu = get_stdout("frond devices").find("(GPU, ") != std::string::npos;
  const ProcessResult result = run_command(mock_prefix_ + derive_command);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, "B[A]A\n");
  if (!has_real_gpu) {
    EXPECT_THAT(result.err, AllOf(HasSubstr("frond: note: device 0, "),
                                  HasSubstr("is unusable: " + expected_reason_), HasSubstr("; using ")));
  }
}

TEST_P(UnusableDeviceTest, IsNotReportedIfAnotherDeviceIsRequested) {
  const ProcessResult result = run_command(mock_prefix_ + derive_command + " --device cpu");
  EXPECT_EQ(result.out, "B[A]A\n");
  EXPECT_EQ(result.err, "");
}

TEST_P(UnusableDeviceTest, FailsIfRequested) {
  expect_failure(mock_prefix_ + derive_command + " --device 0", 1, "no usable OpenCL device matches '0'");
  expect_failure(mock_prefix_ + "frond devices --device 0", 1, expected_reason_);
}

TEST_P(UnusableDeviceTest, FailsIfNoOtherDeviceExists) {
  for (const char* option : {"", " --device gpu"})
    expect_failure(hide_real_platforms + mock_prefix_ + derive_command + option, 1, expected_reason_);
}

INSTANTIATE_TEST_SUITE_P(
    Each, UnusableDeviceTest,
    testing::Values(
        DriverFault{"opencl-1.0", "its driver reports 'OpenCL 1.0', and frond requires OpenCL 1.2"},
        DriverFault{"opencl-1.1",
                    "its driver reports 'OpenCL 1.1 Mesa 22.3.6', and frond requires OpenCL 1.2"},
        DriverFault{"opencl-c-1.1", "its driver reports 'OpenCL C 1.1 ', and frond requires OpenCL C 1.2"},
        DriverFault{"unavailable", "its driver reports it as unavailable"},
        DriverFault{"no-compiler", "its driver has no OpenCL C compiler"},
        DriverFault{"no-int64", "its driver has no 64-bit integers"},
        DriverFault{"platform-query", "clGetPlatformInfo returned -6"},
        DriverFault{"device-list", "clGetDeviceIDs returned -6"},
        DriverFault{"device-query", "clGetDeviceInfo returned -6"}));

using DeviceListingTest = CommandLineTest;

TEST_F(DeviceListingTest, SelectsMockDeviceWithoutFault) {
  EXPECT_THAT(get_stdout(make_shim_prefix("SHIM_MOCK=none") + "frond devices"),
              AllOf(testing::StartsWith("* 0  Mock GPU (GPU, Mock)\n"), Not(HasSubstr("No usable GPU"))));
}

TEST_F(DeviceListingTest, PrintsDriverAdviceIfNoDeviceIsUsable) {
  const ProcessResult result =
      run_command(hide_real_platforms + make_shim_prefix("SHIM_MOCK=opencl-1.1") + "frond devices");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("Mock GPU"), HasSubstr("RUSTICL_ENABLE=radeonsi"), Not(HasSubstr("*"))));
  EXPECT_THAT(result.err, HasSubstr("no OpenCL device is usable"));
}

TEST_F(DeviceListingTest, OmitsPlatformWithoutDevices) {
  const std::string mock_prefix = make_shim_prefix("SHIM_MOCK=no-devices");
  EXPECT_THAT(get_stdout(mock_prefix + "frond devices"), Not(HasSubstr("Mock")));
  expect_failure(hide_real_platforms + mock_prefix + "frond devices", 1,
                 "no installed OpenCL driver (Mock) offers a device");
}

class BuildFailureTest : public CommandLineTest {
 protected:
  // -11 is CL_BUILD_PROGRAM_FAILURE.
  const std::string command_ =
      make_shim_prefix("POCL_CACHE_DIR=cache SHIM_FAIL=clBuildProgram SHIM_STATUS=-11") + derive_command;
};

TEST_F(BuildFailureTest, OmitsCacheNoteIfCacheIsWritable) {
  const ProcessResult result = run_command(command_);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("failed to build the "), HasSubstr("(no build log"), Not(HasSubstr("note:"))));
}

TEST_F(BuildFailureTest, ReportsCacheWriteFailure) {
  // A file size limit fails the write as a full disk does, and needs no privileges.
  expect_failure("trap '' XFSZ && ulimit -f 64 && " + command_, 1,
                 "note: cannot write to the kernel cache 'cache/frond-kernels': File too large");
}

}  // namespace
}  // namespace frond
