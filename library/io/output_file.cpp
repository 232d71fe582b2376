#include "library/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "library/io/system_file_error.hpp"

namespace frond {
namespace {

constexpr const char* descriptor_directory = "/proc/self/fd";

// With the default 64 KiB buffer, context switches between writer and reader dominate. Has no effect unless
// `file` is a pipe.
void enlarge_pipe_buffer(std::FILE* file) { fcntl(fileno(file), F_SETPIPE_SZ, 1 << 20); }

}  // namespace

void throw_write_error(const std::filesystem::path& path, int error_number) {
  throw SystemFileError(error_number, path == "-" ? "cannot write to standard output"
                                                  : fmt::format("cannot write '{}'", path.string()));
}

OutputFile::OutputFile(const std::filesystem::path& path, std::shared_ptr<TemporaryNames> temporary_names)
    : path_(path), temporary_names_(std::move(temporary_names)) {
  if (path == "-") {
    file_ = stdout;
    enlarge_pipe_buffer(file_);
    return;
  }
  std::error_code error;
  const std::filesystem::file_status existing_status = std::filesystem::status(path, error);
  if (exists(existing_status) && !is_regular_file(existing_status)) {
    file_ = std::fopen(path.c_str(), "wb");  // a pipe or device file is written in place
    if (file_ == nullptr) throw_last_error();
    return;
  }
  // Follows symbolic links, so that their target is replaced or created.
  target_path_ = absolute(path, error);
  if (!error) target_path_ = weakly_canonical(target_path_, error);
  for (std::error_code ignored_error; !error && is_symlink(target_path_, ignored_error);)
    target_path_ = target_path_.parent_path() / read_symlink(target_path_, error);
  if (error) throw_write_error(path, error.value());
  if (exists(existing_status) && access(target_path_.c_str(), W_OK) != 0) throw_last_error();
  open_temporary_file();
  if (exists(existing_status)) fchmod(fileno(file_), static_cast<mode_t>(existing_status.permissions()));
}

// Uses O_TMPFILE where the file system supports it, so that even SIGKILL leaves no file behind.
void OutputFile::open_temporary_file() {
  temporary_names_->remove_stale_files(target_path_.parent_path());
  const int unnamed_descriptor =
      access(descriptor_directory, X_OK) == 0
          ? open(target_path_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
          : -1;
  if (unnamed_descriptor >= 0) {
    file_ = fdopen(unnamed_descriptor, "wb");
    if (file_ == nullptr) throw_last_error();
  } else {
    assign_temporary_name([&](const char* path) { return (file_ = std::fopen(path, "wbxe")) != nullptr; });
  }
}

// `create` returns false, with errno set, if it fails.
void OutputFile::assign_temporary_name(const std::function<bool(const char*)>& create) try {
  temporary_path_ =
      temporary_names_->create_file(target_path_.parent_path(), [&](const std::filesystem::path& path) {
        if (!create(path.c_str())) throw_last_error();
      });
} catch (const SystemFileError& error) {
  throw_write_error(path_, error.get_code().value());
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) throw_last_error();
}

void OutputFile::sync() {
  if (std::fflush(file_) != 0 || (!target_path_.empty() && fsync(fileno(file_)) != 0)) throw_last_error();
}

void OutputFile::close() {
  if (file_ == nullptr) return;
  if (std::fflush(file_) != 0) throw_last_error();
  if (!target_path_.empty() && temporary_path_.empty()) {
    const std::string descriptor_path = fmt::format("{}/{}", descriptor_directory, fileno(file_));
    assign_temporary_name([&](const char* path) {
      return linkat(AT_FDCWD, descriptor_path.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (file_ != stdout && std::fclose(std::exchange(file_, nullptr)) != 0) throw_last_error();
}

void OutputFile::commit() {
  close();
  if (!target_path_.empty() && std::rename(temporary_path_.c_str(), target_path_.c_str()) != 0)
    throw_last_error();
}

void OutputFile::throw_last_error() const { throw_write_error(path_, errno); }

}  // namespace frond
