#pragma once

#include <cstdint>
#include <optional>

namespace frond {

// The memory available to a CPU device's buffers under this process's `ulimit -v`, `ulimit -d` and cgroup, or
// none if those set no limit. Drivers report the machine's memory, and abort when an allocation fails.
std::optional<std::uint64_t> get_host_buffer_limit();

// The bytes that `ulimit -v` and `ulimit -d` still allow this process to map.
std::uint64_t get_unused_address_space();

}  // namespace frond
