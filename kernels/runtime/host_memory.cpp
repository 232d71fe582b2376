#include "kernels/runtime/host_memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "frond/types.hpp"

namespace frond {
namespace {

std::uint64_t get_unused_bytes(int resource, std::uint64_t used_pages) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return no_limit;
  const std::uint64_t used_bytes = used_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return limit.rlim_cur - std::min<std::uint64_t>(used_bytes, limit.rlim_cur);
}

// The smallest `memory.max` of this process's cgroup v2 and its ancestors.
std::uint64_t read_cgroup_limit() {
  std::uint64_t min_bytes = no_limit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      // The file holds "max" where there is no limit.
      if (std::uint64_t bytes = 0; std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> bytes)
        min_bytes = std::min(min_bytes, bytes);
      if (!group.has_relative_path()) break;
    }
  }
  return min_bytes;
}

}  // namespace

std::uint64_t get_unused_address_space() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t data_pages = 0;
  std::uint64_t ignored = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> ignored >> ignored >> ignored >> ignored >> data_pages;
  return std::min(get_unused_bytes(RLIMIT_AS, mapped_pages), get_unused_bytes(RLIMIT_DATA, data_pages));
}

std::optional<std::uint64_t> get_host_buffer_limit() {
  const std::uint64_t available_bytes = std::min(get_unused_address_space(), read_cgroup_limit());
  if (available_bytes == no_limit) return std::nullopt;
  // For the OpenCL compiler, which also aborts, and for the exporters' threads and buffers.
  constexpr std::uint64_t reserved_bytes = std::uint64_t{512} << 20;
  return available_bytes - std::min(reserved_bytes, available_bytes / 2);
}

}  // namespace frond
