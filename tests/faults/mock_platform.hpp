#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <string_view>

namespace frond {

// The last three arguments of a clGet*Info call.
struct QueryOutput {
  std::size_t capacity;
  void* value;
  std::size_t* size;
};

bool is_mock_handle(const void* handle);

// The shim's platform "Mock", with the device "Mock GPU". It supports only queries.
// `fault` is one of:
//   none                                          the device is usable
//   opencl-1.0, opencl-1.1, opencl-c-1.1          an old API or language version
//   unavailable, no-compiler, no-int64            a missing capability
//   no-devices                                    the platform is empty
//   platform-query, device-list, device-query     that call fails
class MockPlatform {
 public:
  explicit MockPlatform(std::string_view fault) : fault_(fault) {}

  // Lists the mock, and then the platforms of `list_real_platforms`.
  static cl_int list_platforms(decltype(&clGetPlatformIDs) list_real_platforms, cl_uint capacity,
                               cl_platform_id* platforms, cl_uint* count);

  cl_int list_devices(cl_device_id* devices, cl_uint* count) const;
  [[nodiscard]] cl_int get_info(cl_platform_info parameter, const QueryOutput& output) const;
  [[nodiscard]] cl_int get_device_info(cl_device_info parameter, const QueryOutput& output) const;

 private:
  [[nodiscard]] const char* get_device_version() const;

  std::string_view fault_;
};

}  // namespace frond
