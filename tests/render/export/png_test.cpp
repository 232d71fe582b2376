#include "render/export/png/png.hpp"

#include <gtest/gtest.h>

#include "tests/support/image_comparison.hpp"
#include "tests/support/process.hpp"

namespace frond {
namespace {

TEST(PngWriterTest, WritesBandsOfAnyHeightAtMaxImageWidth) {
  const ImageSize size{max_image_side, 100};
  std::vector<Colour> pixels(std::size_t{size.width} * size.height);
  for (std::size_t index = 0; index < pixels.size(); ++index)
    pixels[index] = {static_cast<std::uint8_t>(index % 7), static_cast<std::uint8_t>(index / size.width), 9};
  RenderParameters render_parameters;
  render_parameters.camera.size = size;
  std::string bytes;
  const auto render_rows = [&](const PngRowSink& on_rows) {
    std::span<const Colour> remaining_pixels = pixels;
    for (const std::size_t row_count : {1U, 70U, 29U}) {
      on_rows(remaining_pixels.first(row_count * size.width));
      remaining_pixels = remaining_pixels.subspan(row_count * size.width);
    }
  };
  write_png(
      render_parameters, {}, [&](std::string_view chunk) { bytes += chunk; }, render_rows);

  const TemporaryDirectory directory;
  write_file(directory.get_path() / "a.png", bytes);
  const Image image = read_png(directory.get_path() / "a.png");
  EXPECT_EQ(image.size, size);
  EXPECT_TRUE(image.pixels == pixels);
}

}  // namespace
}  // namespace frond
