#include "kernels/runtime/opencl.hpp"

#include <fmt/format.h>

#include "frond/device.hpp"

namespace frond {
namespace {

std::string_view describe_error_code(cl_int code) {
  switch (code) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
      return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
      return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case CL_INVALID_BUFFER_SIZE:
      return "a buffer is too large for the device";
    case CL_INVALID_WORK_GROUP_SIZE:
      return "a work-group is too large for the device";
    default:
      return "see CL/cl.h for the code";
  }
}

}  // namespace

std::string describe_opencl_error(const cl::Error& error) {
  return fmt::format("{} returned {} ({})", error.what(), error.err(), describe_error_code(error.err()));
}

void throw_opencl_error(std::string_view activity, const cl::Error& error) {
  throw DeviceError(fmt::format("OpenCL failed while {}: {}", activity, describe_opencl_error(error)));
}

}  // namespace frond
