#include "bench/probe/memory.hpp"

#include <CL/cl.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <string>

namespace {

std::atomic<std::uint64_t> allocated_bytes;  // a driver may free buffers on its own thread
std::uint64_t peak_bytes = 0;

void CL_CALLBACK on_buffer_release(cl_mem /*buffer*/, void* size) {
  allocated_bytes -= reinterpret_cast<std::uintptr_t>(size);
}

}  // namespace

// The linker's --wrap redirects the engine's calls here, and dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)
extern "C" decltype(clCreateBuffer) __real_clCreateBuffer;

extern "C" cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size,
                                        void* host_pointer, cl_int* error) {
  cl_mem buffer = __real_clCreateBuffer(context, flags, size, host_pointer, error);
  if (buffer != nullptr && clSetMemObjectDestructorCallback(buffer, on_buffer_release,
                                                            reinterpret_cast<void*>(size)) == CL_SUCCESS)
    peak_bytes = std::max(peak_bytes, allocated_bytes += size);
  return buffer;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)

namespace frond::probe {

std::uint64_t get_peak_device_bytes() { return peak_bytes; }

std::uint64_t get_peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  std::string token;
  while (status >> token && token != "VmHWM:") {
  }
  std::uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

void reset_peaks() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // resets VmHWM
  peak_bytes = allocated_bytes;
}

}  // namespace frond::probe
