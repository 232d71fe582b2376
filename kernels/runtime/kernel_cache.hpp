#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace frond {

// PoCL keeps compiled kernels in a directory. It offers no device if it cannot write there, and aborts on a
// corrupt file. get_driver_environment points it to frond's own directory, which these functions maintain.

// In POCL_CACHE_DIR, XDG_CACHE_HOME or ~/.cache, or else a private temporary directory. The first call
// creates it. Returns none if no location is writable.
const std::optional<std::filesystem::path>& get_kernel_cache();

// Removes files that a crash or a full disk has truncated or zeroed, so that PoCL compiles them again.
void repair_kernel_cache();

// A line break and a "note:" line if a test write to the cache fails; otherwise empty.
std::string diagnose_kernel_cache();

// The file for a program binary in the directory `cache`. `cache_key` must hold everything that the binary
// depends on. PoCL has its own cache, but a lookup there preprocesses all OpenCL headers, which takes longer
// than most exports.
std::filesystem::path get_program_binary_path(const std::filesystem::path& cache, std::string_view cache_key);

// Returns none if the file is missing or corrupt.
std::optional<std::string> load_program_binary(const std::filesystem::path& path);

// Ignores errors: the next run then compiles the program again.
void save_program_binary(const std::filesystem::path& path, std::string_view binary);

}  // namespace frond
