#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "frond/types.hpp"
#include "render/view/page_layout.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

struct PngOptions {
  std::optional<PageLayout> page{};  // adds margins and a physical resolution
  std::string metadata{};            // ASCII
};

// `pixels` holds the next whole rows of an image.
using PngRowSink = std::function<void(std::span<const Colour> pixels)>;

// Encodes the rows that `render_rows` passes to its argument on a worker thread, which also calls `sink`.
// Blocks.
void write_png(const RenderParameters& parameters, const PngOptions& options, const ByteSink& sink,
               const std::function<void(const PngRowSink&)>& render_rows);

bool is_png(std::string_view bytes);

// Returns PngOptions::metadata from a tEXt, zTXt or iTXt chunk before or after the image data. Throws
// FileError if the file is corrupt before that chunk.
std::optional<std::string> read_png_metadata(ByteSource source);

}  // namespace frond
