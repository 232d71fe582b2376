#pragma once

#include <filesystem>
#include <vector>

#include "frond/export.hpp"

// A companion file is one that an export writes although the user did not name it: an OBJ's material file, or
// a numbered frame.
namespace frond {

inline constexpr Generation max_frame_generation = 9999;

std::filesystem::path get_material_path(std::filesystem::path path);

// Appends `generation` to the stem, as in "growth-0007.png".
std::filesystem::path get_frame_path(std::filesystem::path path, Generation generation);

// The companion files of an export to `path`. Throws as get_export_format does, and ArgumentError for
// frames if `generations` exceeds max_frame_generation.
std::vector<std::filesystem::path> list_companion_files(const std::filesystem::path& path,
                                                        const ExportOptions& options, Generation generations);

// Whether replacing `companion` requires ExportOptions::force. Follows symbolic links; a dangling link is
// protected.
bool is_protected_companion(const std::filesystem::path& companion);

// Throws FileError, naming the file, if one of `companions` is not writable or, unless `force`, is
// protected.
void require_replaceable(const std::vector<std::filesystem::path>& companions, bool force);

}  // namespace frond
