#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frond/device.hpp"
#include "frond/model.hpp"

namespace frond {

enum class ExportFormat : std::uint8_t { svg, png, obj };

inline constexpr std::array export_extensions{".svg", ".png", ".obj"};  // indexed by ExportFormat

// Selects by extension, ignoring case; "-" is SVG. Throws ArgumentError for an unknown extension.
ExportFormat get_export_format(const std::filesystem::path& path);

// Page dimensions, in millimetres.
struct Page {
  double width = 0;
  double height = 0;
  double margin = 10;
  std::optional<double> stroke_width{};  // of a line of relative width 1

  bool operator==(const Page&) const = default;
};

// Accepts A0 to A6, letter, legal or tabloid, ignoring case, in portrait unless "-landscape" follows; or a
// size such as "210x297mm", "21x29.7cm" or "8.5x11in". Throws ArgumentError.
Page parse_page(std::string_view text);

// Parses a non-negative number with an optional unit (mm, cm, in or pt) into millimetres. Throws
// ArgumentError.
double parse_length(std::string_view text);

inline constexpr Page default_plotter_page{210, 297};
inline constexpr std::uint32_t min_dpi = 30;
inline constexpr std::uint32_t max_dpi = 4800;
inline constexpr std::uint32_t max_pens = 256;

struct ExportOptions {
  std::optional<ImageSize> size{};          // default: the drawing's aspect ratio
  std::optional<View> view{};               // default: the model's view, or else the whole drawing
  bool fit_view = false;                    // ignore the model's view
  double detail = 0;                        // in pixels; an SVG omits smaller features
  std::uint64_t max_segments = 50'000'000;  // in an SVG or OBJ
  std::optional<Page> page{};               // replaces `size`
  std::uint32_t dpi = 300;                  // the resolution of `page`
  bool plotter = false;                     // SVG only; uses A4 if `page` is unset
  std::uint32_t pens = 1;
  bool embed = false;   // store the grammar and options as metadata
  bool frames = false;  // PNG only: one file for each generation
  bool force = false;   // replace a frame or material file that frond did not write, or that was edited
};

// Throws ArgumentError for a value that is out of range. The functions below make this check too.
void require_valid_options(const ExportOptions& options);

// Every file that export_model writes.
std::vector<std::filesystem::path> list_exported_files(const Model& model, const ExportOptions& options,
                                                       const std::filesystem::path& path);

// Whether export_model would refuse to replace a frame or material file without `options.force`.
bool requires_force(const Model& model, const ExportOptions& options, const std::filesystem::path& path);

// Runs the checks that export_model makes before it draws, and throws as it does. Needs no device.
void require_exportable(const Model& model, const ExportOptions& options, const std::filesystem::path& path);

// Draws `model` and writes it to `path`, through temporary files that are renamed when all are complete. "-"
// is standard output, and frames are numbered as in "growth-0007.png". Never overwrites one of the model's
// input files, nor, without `options.force`, a frame or material file that is not frond's unedited output. An
// OBJ contains the whole drawing, regardless of the view. Returns notes for the user. Throws as draw_figure
// does, and ArgumentError or FileError.
std::vector<std::string> export_model(const Device& device, const Model& model, const ExportOptions& options,
                                      const std::filesystem::path& path,
                                      const ProgressCallback& on_progress = {});

// Removes the temporary files of every unfinished export, and blocks any thread that would create another, so
// the caller must then end the process. For a thread that waits for signals: it is not async-signal-safe.
void remove_temporary_files_before_exit();

}  // namespace frond
