#include "library/io/output_set.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>

#include "library/io/system_file_error.hpp"

namespace frond {
namespace {

// A new spool starts past this size, since FAT32 limits a file to 4 GiB.
constexpr off_t max_spool_bytes = off_t{1} << 30;

std::filesystem::path resolve_parent_directory(const std::filesystem::path& target) try {
  return weakly_canonical(absolute(target).parent_path());
} catch (const std::filesystem::filesystem_error& error) {
  throw_write_error(target, error.code().value());
}

std::shared_ptr<std::FILE> create_spool(const std::filesystem::path& target,
                                        const std::filesystem::path& directory) try {
  std::FILE* spool = nullptr;
  // The file is unlinked at the end of this statement.
  TemporaryNames().create_file(directory, [&](const std::filesystem::path& path) {
    spool = std::fopen(path.c_str(), "w+bxe");
    if (spool == nullptr) throw_write_error(target, errno);
  });
  return {spool, std::fclose};
} catch (const SystemFileError& error) {
  throw_write_error(target, error.get_code().value());
}

}  // namespace

ByteSink OutputSet::open(const std::filesystem::path& path) {
  return [&file = files_.emplace_back(path, temporary_names_)](std::string_view bytes) { file.write(bytes); };
}

ByteSink OutputSet::open_spooled(const std::filesystem::path& path) {
  const SpooledFile* previous = spooled_files_.empty() ? nullptr : &spooled_files_.back();
  if (previous != nullptr && previous->offset + previous->size < max_spool_bytes) {
    spooled_files_.push_back({path, previous->spool, previous->offset + previous->size});
  } else {
    const std::filesystem::path directory = resolve_parent_directory(path);
    temporary_names_->remove_stale_files(directory);
    spooled_files_.push_back({path, create_spool(path, directory)});
  }
  return [&file = spooled_files_.back()](std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.spool.get()) != bytes.size())
      throw_write_error(file.path, errno);
    file.size += static_cast<off_t>(bytes.size());
  };
}

// Copies out the last file of a spool and truncates the spool, so that disk usage does not double.
void OutputSet::extract_spooled_file(const SpooledFile& spooled) {
  if (std::fflush(spooled.spool.get()) != 0) throw_write_error(spooled.path, errno);
  const int descriptor = fileno(spooled.spool.get());
  OutputFile& file = files_.emplace_front(spooled.path, temporary_names_);
  std::array<char, 1 << 16> buffer{};
  for (off_t copied_bytes = 0; copied_bytes < spooled.size;) {
    const ssize_t byte_count = pread(descriptor, buffer.data(), buffer.size(), spooled.offset + copied_bytes);
    if (byte_count <= 0) throw_write_error(spooled.path, byte_count < 0 ? errno : EIO);
    file.write({buffer.data(), static_cast<std::size_t>(byte_count)});
    copied_bytes += byte_count;
  }
  file.close();
  if (ftruncate(descriptor, spooled.offset) != 0) throw_write_error(spooled.path, errno);
}

void OutputSet::commit(const std::function<void()>& validate) {
  for (; !spooled_files_.empty(); spooled_files_.pop_back()) extract_spooled_file(spooled_files_.back());
  for (OutputFile& file : files_) file.close();
  validate();
  run_uninterrupted([&] {
    for (OutputFile& file : files_) file.commit();
  });
}

}  // namespace frond
