// An LD_PRELOAD shim that intercepts OpenCL calls, to inject faults and to emulate a device with low limits.
//
//   SHIM_LIST=FILE   appends each new call site to FILE: the function and its callers' addresses
//   SHIM_FAIL=SITE   fails calls whose site starts with SITE; with SHIM_WHILE=FILE, only while FILE exists
//   SHIM_STATUS=N    the status of those calls, instead of CL_OUT_OF_RESOURCES
//   SHIM_MOCK=FAULT  adds a first platform with one GPU, and a fault that mock_platform.hpp lists
//   SHIM_EACH=1      treats each call as a separate site: the function name and its call count
//   SHIM_DIVISION=approximate   makes division and square root inexact, and reports no correct rounding;
//                    any other value makes them inexact but still reports correct rounding
//   SHIM_GROUP=N     emulates a GPU with work-groups of N and buffers of 256 MiB, and rejects larger ones
//   SHIM_LOCAL=N     limits the local memory of that GPU to N KiB

#include <CL/cl.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "tests/faults/mock_platform.hpp"

namespace {

constexpr cl_ulong max_buffer_bytes = 256 << 20;
constexpr cl_ulong memory_bytes = 4 * max_buffer_bytes;

std::string_view get_setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::size_t get_max_group_size() { return std::strtoul(get_setting("SHIM_GROUP").data(), nullptr, 10); }

cl_ulong get_max_local_bytes() { return std::strtoul(get_setting("SHIM_LOCAL").data(), nullptr, 10) << 10; }

cl_int get_failure_status() {
  const auto status = static_cast<cl_int>(std::strtol(get_setting("SHIM_STATUS").data(), nullptr, 10));
  return status != CL_SUCCESS ? status : CL_OUT_OF_RESOURCES;
}

frond::MockPlatform get_mock_platform() { return frond::MockPlatform(get_setting("SHIM_MOCK")); }

const void* get_module_base(const void* address) {
  Dl_info module_info{};
  return dladdr(address, &module_info) != 0 ? module_info.dli_fbase : nullptr;
}

// Addresses are relative to the base of the caller's module, so they are the same in every run.
std::string get_call_site(std::string_view function) {
  std::array<void*, 12> frames{};
  backtrace(frames.data(), frames.size());
  std::ostringstream site;
  site << function << std::hex;
  bool has_reached_shim = false;  // a sanitizer adds its own frame first
  for (const void* frame : frames) {
    const void* base = get_module_base(frame);
    if (base == get_module_base(&memory_bytes)) {
      has_reached_shim = true;
    } else if (has_reached_shim && base != nullptr) {
      site << ':' << static_cast<const char*>(frame) - static_cast<const char*>(base);
    }
  }
  return site.str() + ':';
}

bool should_fail_call(std::string_view function) {
  const std::string_view list_path = get_setting("SHIM_LIST");
  const std::string_view failing_site_prefix = get_setting("SHIM_FAIL");
  if (list_path.empty() && !failing_site_prefix.starts_with(function)) return false;
  static std::mutex mutex;
  // Leaked, so that they outlive the OpenCL calls made at exit.
  static auto* const listed_sites = new std::set<std::string>;
  static auto* const call_counts = new std::map<std::string_view, int>;
  const std::scoped_lock lock(mutex);
  const std::string site =
      get_setting("SHIM_EACH").empty()
          ? get_call_site(function)
          : std::string(function) + ':' + std::to_string(++(*call_counts)[function]) + ':';
  if (!list_path.empty() && listed_sites->insert(site).second)
    std::ofstream(list_path.data(), std::ios::app) << site << '\n';
  if (failing_site_prefix.empty() || !site.starts_with(failing_site_prefix)) return false;
  return get_setting("SHIM_WHILE").empty() || access(get_setting("SHIM_WHILE").data(), F_OK) == 0;
}

template <class Function>
Function* get_real_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Calls the real function unless `status` or an injected fault is an error. A function that creates an object
// returns its status through its last argument.
template <class Function, class... Arguments>
auto forward_call(const char* name, cl_int status, Arguments... arguments) {
  using Result = std::invoke_result_t<Function, Arguments...>;
  if (should_fail_call(name)) status = get_failure_status();
  if (status == CL_SUCCESS) return get_real_function<Function>(name)(arguments...);
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* status_output = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)))
      *status_output = status;
    return Result{};
  } else {
    return status;
  }
}

cl_int get_launch_status(cl_kernel kernel, const std::size_t* group_size) {
  if (get_max_group_size() == 0) return CL_SUCCESS;
  if (group_size != nullptr && *group_size > get_max_group_size()) return CL_INVALID_WORK_GROUP_SIZE;
  cl_ulong local_bytes = 0;
  const cl_int status = clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE,
                                                 sizeof local_bytes, &local_bytes, nullptr);
  return local_bytes > get_max_local_bytes() ? CL_OUT_OF_RESOURCES : status;
}

void override_device_info(cl_device_info parameter, void* parameter_value) {
  const auto write_result = [&](auto value) { std::memcpy(parameter_value, &value, sizeof value); };
  if (parameter == CL_DEVICE_TYPE) write_result(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (parameter == CL_DEVICE_HOST_UNIFIED_MEMORY) write_result(cl_bool{CL_FALSE});
  if (parameter == CL_DEVICE_MAX_WORK_GROUP_SIZE) write_result(get_max_group_size());
  if (parameter == CL_DEVICE_LOCAL_MEM_SIZE) write_result(get_max_local_bytes());
  if (parameter == CL_DEVICE_MAX_MEM_ALLOC_SIZE) write_result(max_buffer_bytes);
  if (parameter == CL_DEVICE_GLOBAL_MEM_SIZE) write_result(memory_bytes);
}

// Replaces division by multiplication with the reciprocal, as AMD GPUs do, and makes square roots 1 ulp too
// small.
std::string make_division_approximate(std::string source) {
  for (const auto& [exact, approximate] :
       {std::pair<std::string_view, std::string_view>{"return dividend / divisor;",
                                                      "return dividend * (1 / divisor);"},
        {"return sqrt(value);", "return sqrt(value) * 0x1.fffffep-1f;"}}) {
    if (const std::size_t start = source.find(exact); start != std::string::npos)
      source.replace(start, exact.size(), approximate);
  }
  return source;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

#define FORWARD_CALL(function, status, ...) forward_call<decltype(function)>(#function, status, __VA_ARGS__)
#define WRAP(Result, function, parameters, ...) \
  Result function parameters { return FORWARD_CALL(function, CL_SUCCESS, __VA_ARGS__); }
#define QUERY_PARAMETERS std::size_t size, void *parameter_value, std::size_t *returned_size
#define EVENT_PARAMETERS cl_uint count, const cl_event *wait_list, cl_event *event

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  if (get_setting("SHIM_MOCK").empty())
    return FORWARD_CALL(clGetPlatformIDs, CL_SUCCESS, capacity, platforms, count);
  return frond::MockPlatform::list_platforms(
      get_real_function<decltype(clGetPlatformIDs)>("clGetPlatformIDs"), capacity, platforms, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info parameter, QUERY_PARAMETERS) {
  if (frond::is_mock_handle(platform))
    return get_mock_platform().get_info(parameter, {size, parameter_value, returned_size});
  return FORWARD_CALL(clGetPlatformInfo, CL_SUCCESS, platform, parameter, size, parameter_value,
                      returned_size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* count) {
  if (frond::is_mock_handle(platform)) return get_mock_platform().list_devices(devices, count);
  return FORWARD_CALL(clGetDeviceIDs, CL_SUCCESS, platform, type, capacity, devices, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info parameter, QUERY_PARAMETERS) {
  if (frond::is_mock_handle(device))
    return get_mock_platform().get_device_info(parameter, {size, parameter_value, returned_size});
  const cl_int status =
      FORWARD_CALL(clGetDeviceInfo, CL_SUCCESS, device, parameter, size, parameter_value, returned_size);
  if (status == CL_SUCCESS && parameter_value != nullptr && get_max_group_size() > 0)
    override_device_info(parameter, parameter_value);
  if (status == CL_SUCCESS && parameter_value != nullptr && parameter == CL_DEVICE_SINGLE_FP_CONFIG &&
      get_setting("SHIM_DIVISION") == "approximate")
    *static_cast<cl_device_fp_config*>(parameter_value) &=
        ~cl_device_fp_config{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT};
  return status;
}

cl_int clRetainDevice(cl_device_id device) {
  return frond::is_mock_handle(device) ? CL_SUCCESS : FORWARD_CALL(clRetainDevice, CL_SUCCESS, device);
}

cl_int clReleaseDevice(cl_device_id device) {
  return frond::is_mock_handle(device) ? CL_SUCCESS : FORWARD_CALL(clReleaseDevice, CL_SUCCESS, device);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* status) {
  const bool is_within_limit = get_max_group_size() == 0 || size <= max_buffer_bytes;
  return FORWARD_CALL(clCreateBuffer, is_within_limit ? CL_SUCCESS : CL_INVALID_BUFFER_SIZE, context, flags,
                      size, host, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                              const std::size_t* offset, const std::size_t* global_size,
                              const std::size_t* group_size, EVENT_PARAMETERS) {
  return FORWARD_CALL(clEnqueueNDRangeKernel, get_launch_status(kernel, group_size), queue, kernel,
                      dimension_count, offset, global_size, group_size, count, wait_list, event);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** sources,
                                     const std::size_t* sizes, cl_int* status) {
  if (get_setting("SHIM_DIVISION").empty())
    return FORWARD_CALL(clCreateProgramWithSource, CL_SUCCESS, context, count, sources, sizes, status);
  const std::string source = make_division_approximate({sources[0], sizes[0]});
  const char* text = source.c_str();
  return FORWARD_CALL(clCreateProgramWithSource, CL_SUCCESS, context, 1U, &text, nullptr, status);
}

// clang-format off
WRAP(cl_int, clGetProgramInfo, (cl_program object, cl_program_info parameter, QUERY_PARAMETERS), object, parameter, size, parameter_value, returned_size)
WRAP(cl_int, clGetProgramBuildInfo, (cl_program object, cl_device_id device, cl_program_build_info parameter, QUERY_PARAMETERS),
     object, device, parameter, size, parameter_value, returned_size)
WRAP(cl_int, clGetEventProfilingInfo, (cl_event object, cl_profiling_info parameter, QUERY_PARAMETERS), object, parameter, size, parameter_value, returned_size)
WRAP(cl_context, clCreateContext,
     (const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
      void (*notify)(const char*, const void*, std::size_t, void*), void* data, cl_int* status),
     properties, count, devices, notify, data, status)
WRAP(cl_command_queue, clCreateCommandQueue,
     (cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int* status),
     context, device, properties, status)
WRAP(cl_program, clCreateProgramWithBinary,
     (cl_context context, cl_uint count, const cl_device_id* devices, const std::size_t* sizes,
      const unsigned char** binaries, cl_int* statuses, cl_int* status),
     context, count, devices, sizes, binaries, statuses, status)
WRAP(cl_int, clBuildProgram,
     (cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
      void (*notify)(cl_program, void*), void* data),
     program, count, devices, options, notify, data)
WRAP(cl_kernel, clCreateKernel, (cl_program program, const char* name, cl_int* status), program, name, status)
WRAP(cl_int, clSetKernelArg, (cl_kernel kernel, cl_uint index, std::size_t size, const void* value),
     kernel, index, size, value)
WRAP(cl_int, clEnqueueReadBuffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, std::size_t offset, std::size_t size, void* host, EVENT_PARAMETERS),
     queue, buffer, is_blocking, offset, size, host, count, wait_list, event)
WRAP(cl_int, clEnqueueWriteBuffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, std::size_t offset, std::size_t size, const void* host, EVENT_PARAMETERS),
     queue, buffer, is_blocking, offset, size, host, count, wait_list, event)
WRAP(cl_int, clEnqueueCopyBuffer,
     (cl_command_queue queue, cl_mem source, cl_mem target, std::size_t source_offset, std::size_t target_offset, std::size_t size, EVENT_PARAMETERS),
     queue, source, target, source_offset, target_offset, size, count, wait_list, event)
WRAP(cl_int, clEnqueueFillBuffer,
     (cl_command_queue queue, cl_mem buffer, const void* pattern, std::size_t pattern_size, std::size_t offset, std::size_t size,
      EVENT_PARAMETERS),
     queue, buffer, pattern, pattern_size, offset, size, count, wait_list, event)
WRAP(cl_int, clEnqueueMarkerWithWaitList, (cl_command_queue queue, EVENT_PARAMETERS), queue, count, wait_list, event)
WRAP(cl_int, clWaitForEvents, (cl_uint count, const cl_event* events), count, events)
WRAP(cl_int, clFinish, (cl_command_queue queue), queue)
WRAP(cl_int, clRetainContext, (cl_context object), object)
WRAP(cl_int, clRetainProgram, (cl_program object), object)
WRAP(cl_int, clReleaseCommandQueue, (cl_command_queue object), object)
WRAP(cl_int, clReleaseContext, (cl_context object), object)
WRAP(cl_int, clReleaseEvent, (cl_event object), object)
WRAP(cl_int, clReleaseKernel, (cl_kernel object), object)
WRAP(cl_int, clReleaseMemObject, (cl_mem object), object)
WRAP(cl_int, clReleaseProgram, (cl_program object), object)
// clang-format on

// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
