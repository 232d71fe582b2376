#include "kernels/runtime/kernel_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

#include "frond/device.hpp"
#include "kernels/runtime/environment.hpp"

namespace frond {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cache_name = "frond-kernels";

std::optional<fs::path> get_directory_variable(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? std::optional<fs::path>(value) : std::nullopt;
}

bool is_writable_directory(const fs::path& directory) {
  return access((directory / ".").c_str(), W_OK | X_OK) == 0;
}

std::optional<fs::path> find_user_cache() {
  std::optional<fs::path> directory = get_directory_variable("POCL_CACHE_DIR");
  if (!directory) directory = get_absolute_path_variable("XDG_CACHE_HOME");
  std::error_code ignored;
  if (const auto home = get_absolute_path_variable("HOME");
      !directory && home && fs::is_directory(*home, ignored))
    directory = *home / ".cache";
  if (!directory) return std::nullopt;
  // A child process inherits the complete path.
  if (directory->filename() != cache_name) *directory /= cache_name;
  fs::create_directories(*directory, ignored);
  return is_writable_directory(*directory) ? directory : std::nullopt;
}

// The cache holds executable code, so the directory must not be writable by another user.
std::optional<fs::path> create_temporary_cache() {
  const fs::path parent =
      get_directory_variable("TMPDIR").value_or("/tmp") / ("frond-" + std::to_string(geteuid()));
  std::string directory = parent;
  mkdir(directory.c_str(), S_IRWXU);
  struct stat status {};
  const bool is_private = lstat(directory.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                          status.st_uid == geteuid() && (status.st_mode & ACCESSPERMS) == S_IRWXU;
  if (!is_private && mkdtemp(directory.append("-XXXXXX").data()) == nullptr) return std::nullopt;
  return fs::path(directory) / cache_name;
}

template <class T>
std::optional<T> read_at(std::ifstream& file, std::uint64_t offset) {
  T value{};
  file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(&value), sizeof value);
  return file ? std::optional(value) : std::nullopt;
}

// A linker writes the section table last.
bool is_complete_library(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto header = read_at<ElfW(Ehdr)>(file, 0);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return false;
  const auto last = read_at<ElfW(Shdr)>(file, header->e_shoff + (header->e_shnum - 1U) * sizeof(ElfW(Shdr)));
  return last && last->sh_type != SHT_NULL;
}

// LLVM bitcode is a magic word followed by length-prefixed blocks. The last is a string table.
bool is_complete_bitcode(const fs::path& path) {
  struct BlockHeader {
    std::uint32_t abbreviation_and_id;  // 2 bits of abbreviation, then 8 of block ID
    std::uint32_t word_count;
  };
  constexpr std::uint32_t string_table = 23;
  std::ifstream file(path, std::ios::binary);
  if (read_at<std::array<char, 4>>(file, 0) != std::array{'B', 'C', '\xC0', '\xDE'}) return false;
  for (std::uint64_t offset = 4; const auto block = read_at<BlockHeader>(file, offset);) {
    if ((block->abbreviation_and_id & 3) != 1) return false;
    offset += sizeof(BlockHeader) + std::uint64_t{4} * block->word_count;
    if (((block->abbreviation_and_id >> 2) & 0xFF) == string_table)
      return read_at<char>(file, offset - 1).has_value();
  }
  return false;
}

// PoCL leaves one for each program in each run. A recent one may still be in use.
bool is_stale_temporary_file(const fs::directory_entry& entry) {
  std::error_code ignored;
  return entry.path().filename().string().starts_with("tempfile") &&
         entry.last_write_time(ignored) < fs::file_time_type::clock::now() - std::chrono::minutes(10);
}

bool is_damaged(const fs::path& path) {
  if (path.filename() == "program.bc") return !is_complete_bitcode(path);
  return path.extension() == ".so" && !is_complete_library(path);
}

std::error_code probe_kernel_cache(const fs::path& directory) {
  constexpr off_t probe_bytes = 4 << 20;  // more than PoCL writes for one program
  std::string path = directory / "tempfile-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) return {errno, std::generic_category()};
  unlink(path.c_str());
  const int error = posix_fallocate(descriptor, 0, probe_bytes);
  close(descriptor);
  return {error, std::generic_category()};
}

std::string compute_digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

}  // namespace

const std::optional<fs::path>& get_kernel_cache() {
  static const std::optional<fs::path> directory = [] {
    const std::optional<fs::path> user_cache = find_user_cache();
    return user_cache ? user_cache : create_temporary_cache();
  }();
  return directory;
}

std::map<std::string, std::optional<std::string>> get_driver_environment() {
  std::map<std::string, std::optional<std::string>> variables;
  if (get_kernel_cache()) variables["POCL_CACHE_DIR"] = *get_kernel_cache();
  // Otherwise PoCL compiles each kernel again for large grids and for offsets, although work-group sizes are
  // fixed.
  constexpr const char* specialisation = "POCL_WORK_GROUP_SPECIALIZATION";
  if (std::getenv(specialisation) == nullptr) variables[specialisation] = "0";
  // Drivers would resolve a relative or empty path against the working directory.
  if (!get_absolute_path_variable("XDG_CACHE_HOME")) variables["XDG_CACHE_HOME"] = std::nullopt;
  return variables;
}

std::string diagnose_kernel_cache() {
  if (!get_kernel_cache())
    return "\nnote: no directory for the kernel cache is writable; set POCL_CACHE_DIR to one";
  const std::error_code error = probe_kernel_cache(*get_kernel_cache());
  if (!error) return "";
  return fmt::format("\nnote: cannot write to the kernel cache '{}': {}; POCL_CACHE_DIR moves it",
                     get_kernel_cache()->string(), error.message());
}

void repair_kernel_cache() {
  if (!get_kernel_cache()) return;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(*get_kernel_cache(), error); !error && entry != end(entry);
       entry.increment(error)) {
    // Files are written in the top directory, and moved to a subdirectory when complete.
    if (entry.depth() == 0 ? is_stale_temporary_file(*entry) : is_damaged(entry->path()))
      unlink(entry->path().c_str());
  }
}

fs::path get_program_binary_path(const fs::path& cache, std::string_view cache_key) {
  return cache / (compute_digest(cache_key) + ".program");
}

// Drivers do not validate binaries, so the file starts with a digest.
std::optional<std::string> load_program_binary(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string digest;
  std::ostringstream binary;
  std::getline(file, digest);
  binary << file.rdbuf();
  if (digest != compute_digest(binary.view())) return std::nullopt;
  return std::move(binary).str();
}

void save_program_binary(const fs::path& path, std::string_view binary) {
  // Named like PoCL's temporary files, so that repair_kernel_cache removes it if this process is killed.
  const std::filesystem::path temporary_path = path.parent_path() / fmt::format("tempfile-{}", gettid());
  std::error_code ignored;
  if (std::ofstream(temporary_path, std::ios::binary) << compute_digest(binary) << '\n'
                                                      << binary << std::flush)
    rename(temporary_path, path, ignored);
  remove(temporary_path, ignored);
}

}  // namespace frond
