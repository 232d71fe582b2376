#include "library/export/companion_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iterator>

#include "language/source/number_format.hpp"
#include "library/io/output_file.hpp"
#include "render/export/file_marker.hpp"

namespace frond {

std::filesystem::path get_material_path(std::filesystem::path path) { return path.replace_extension(".mtl"); }

std::filesystem::path get_frame_path(std::filesystem::path path, Generation generation) {
  return path.replace_filename(
      fmt::format("{}-{:04}{}", path.stem().string(), generation, path.extension().string()));
}

std::vector<std::filesystem::path> list_companion_files(const std::filesystem::path& path,
                                                        const ExportOptions& options,
                                                        Generation generations) {
  const ExportFormat format = get_export_format(path);
  if (format == ExportFormat::obj) return {get_material_path(path)};
  if (format != ExportFormat::png || !options.frames) return {};
  if (generations > max_frame_generation)
    throw ArgumentError(
        fmt::format("frames go up to generation {}, not {}", max_frame_generation, generations));
  std::vector<std::filesystem::path> frame_paths;
  for (Generation generation = 0; generation <= generations; ++generation)
    frame_paths.push_back(get_frame_path(path, generation));
  return frame_paths;
}

bool is_protected_companion(const std::filesystem::path& companion) {
  std::error_code ignored_error;
  const std::filesystem::file_status target_status = status(companion, ignored_error);
  if (!exists(target_status)) return is_symlink(companion, ignored_error);
  // A pipe or device file is written in place, not replaced.
  if (!is_regular_file(target_status)) return false;
  return !is_unmodified_output(companion.extension() == ".mtl" ? ChecksumFormat::mtl : ChecksumFormat::png,
                               companion);
}

void require_replaceable(const std::vector<std::filesystem::path>& companions, bool force) {
  std::error_code ignored_error;
  for (const std::filesystem::path& companion : companions) {
    if (is_directory(companion, ignored_error)) throw_write_error(companion, EISDIR);
    if (access(companion.c_str(), W_OK) != 0 && errno != ENOENT) throw_write_error(companion, errno);
  }
  if (force) return;
  std::vector<std::filesystem::path> protected_files;
  std::ranges::copy_if(companions, std::back_inserter(protected_files), is_protected_companion);
  if (protected_files.empty()) return;

  std::string message = fmt::format("will not replace '{}': {}", protected_files.front().string(),
                                    exists(protected_files.front(), ignored_error)
                                        ? "it lacks frond's marker, or was edited after export"
                                        : "it is a symbolic link to a missing file");
  if (protected_files.size() > 1) {
    message += fmt::format("\nnote: {} such files would be replaced, the last being '{}'",
                           format_count(protected_files.size()), protected_files.back().string());
  }
  throw FileError(message + "\nnote: choose another output name, or replace with --force");
}

}  // namespace frond
