#pragma once

// The C++ bindings are slow to compile, so only the files that call OpenCL include this.
#include <CL/opencl.hpp>
#include <string>
#include <string_view>

#include "frond/device.hpp"

namespace frond {

// Throws DeviceError if the device is unusable.
cl::Device get_device_handle(const DeviceInfo& info);

// "clFinish returned -5 (the device is out of resources)"
std::string describe_opencl_error(const cl::Error& error);

// Throws a DeviceError that names `activity`, the failed call and its error code.
[[noreturn]] void throw_opencl_error(std::string_view activity, const cl::Error& error);

}  // namespace frond
