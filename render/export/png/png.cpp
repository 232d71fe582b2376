#include "render/export/png/png.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "frond/errors.hpp"
#include "render/export/file_marker.hpp"
#include "render/export/host_pipeline.hpp"

namespace frond {
namespace {

constexpr const char* metadata_keyword = "frond";

// Replaces libpng's longjmp.
[[noreturn]] void throw_png_error(png_structp /*png*/, png_const_charp message) {
  throw FileError(std::string("libpng error: ") + message);
}

void ignore_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct PngCodec {
  png_structp png;
  png_infop info;
};

ImageSize compute_page_size(ImageSize image_size, const std::optional<PageLayout>& page) {
  if (!page) return image_size;
  const auto to_pixels = [&](double length) {
    return static_cast<std::uint32_t>(std::lround(length / page->pixel_size));
  };
  return {std::max(to_pixels(page->width), image_size.width),
          std::max(to_pixels(page->height), image_size.height)};
}

// Takes ownership of `png`, which is null if its allocation failed.
std::shared_ptr<PngCodec> make_png_codec(png_structp png, void (*destroy)(png_structpp, png_infopp)) {
  if (png == nullptr) throw std::bad_alloc();
  return {new PngCodec{png, png_create_info_struct(png)}, [destroy](PngCodec* codec) {
            destroy(&codec->png, &codec->info);
            delete codec;
          }};
}

std::optional<std::string> find_metadata_text(const PngCodec& codec) {
  png_textp texts = nullptr;
  const auto count = static_cast<std::size_t>(png_get_text(codec.png, codec.info, &texts, nullptr));
  for (const png_text& text : std::span(texts, count)) {
    if (std::string_view(text.key) == metadata_keyword) return text.text;
  }
  return std::nullopt;
}

class PngEncoder {
 public:
  PngEncoder(const RenderParameters& parameters, const PngOptions& options, ByteSink sink)
      : sink_(ChecksumFormat::png, std::move(sink)),
        image_size_(parameters.camera.size),
        page_size_(compute_page_size(image_size_, options.page)),
        background_colour_(parameters.background_colour) {
    png_structp png = codec_->png;
    png_set_write_fn(
        png, &sink_,
        [](png_structp writer, png_bytep bytes, std::size_t count) {
          static_cast<ChecksumSink*>(png_get_io_ptr(writer))
              ->write_bytes({reinterpret_cast<const char*>(bytes), count});
        },
        [](png_structp) {});
    png_set_IHDR(png, codec_->info, page_size_.width, page_size_.height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, codec_->info, PNG_sRGB_INTENT_PERCEPTUAL);
    // The images repeat exact runs of pixels, which compress better unfiltered.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, 1);
    png_set_compression_buffer_size(png, 1 << 18);
    if (options.page) {
      const auto pixels_per_metre = static_cast<png_uint_32>(std::lround(1000 / options.page->pixel_size));
      png_set_pHYs(png, codec_->info, pixels_per_metre, pixels_per_metre, PNG_RESOLUTION_METER);
    }
    if (!options.metadata.empty()) {
      png_text text{};
      text.compression = PNG_TEXT_COMPRESSION_NONE;
      text.key = const_cast<char*>(metadata_keyword);
      text.text = const_cast<char*>(options.metadata.c_str());
      png_set_text(png, codec_->info, &text, 1);
    }
    png_write_info(png, codec_->info);
    write_margin((page_size_.height - image_size_.height) / 2);
  }

  void write_rows(std::span<const Colour> pixels) {
    // The pipeline holds several batches, so the next band is rendered while this one is encoded.
    const std::size_t batch_size =
        std::size_t{image_size_.width} * std::max((1U << 20) / image_size_.width, 1U);
    while (!pixels.empty()) {
      const std::span<const Colour> batch_pixels = pixels.first(std::min(batch_size, pixels.size()));
      pipeline_.acquire_batch().pixels.assign(batch_pixels.begin(), batch_pixels.end());
      pipeline_.submit_batch();
      pixels = pixels.subspan(batch_pixels.size());
    }
  }

  void finish() {
    pipeline_.finish();
    write_margin((page_size_.height - image_size_.height + 1) / 2);
    sink_.finish();
  }

 private:
  struct RowBatch {
    std::vector<Colour> pixels;
    std::vector<png_byte> bytes;
  };

  static png_byte* write_pixel(png_byte* bytes, Colour colour) {
    bytes[0] = colour.red;
    bytes[1] = colour.green;
    bytes[2] = colour.blue;
    return bytes + 3;
  }

  png_byte* write_background(png_byte* bytes, std::size_t count) const {
    for (; count > 0; --count) bytes = write_pixel(bytes, background_colour_);
    return bytes;
  }

  [[nodiscard]] std::size_t get_row_size() const { return std::size_t{3} * page_size_.width; }

  void pack_rows(RowBatch& rows) const {
    rows.bytes.resize(rows.pixels.size() / image_size_.width * get_row_size());
    png_byte* end = rows.bytes.data();
    for (std::span<const Colour> remaining_pixels = rows.pixels; !remaining_pixels.empty();
         remaining_pixels = remaining_pixels.subspan(image_size_.width)) {
      end = write_background(end, (page_size_.width - image_size_.width) / 2);
      for (const Colour pixel : remaining_pixels.first(image_size_.width)) end = write_pixel(end, pixel);
      end = write_background(end, (page_size_.width - image_size_.width + 1) / 2);
    }
  }

  void encode_rows(const RowBatch& rows) const {
    for (std::size_t offset = 0; offset < rows.bytes.size(); offset += get_row_size())
      png_write_row(codec_->png, &rows.bytes[offset]);
  }

  void write_margin(std::uint32_t row_count) const {
    std::vector<png_byte> row(get_row_size());
    write_background(row.data(), page_size_.width);
    for (; row_count > 0; --row_count) png_write_row(codec_->png, row.data());
  }

  ChecksumSink sink_;
  ImageSize image_size_;
  ImageSize page_size_;
  Colour background_colour_;
  std::shared_ptr<PngCodec> codec_ = make_png_codec(
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning),
      png_destroy_write_struct);
  HostPipeline<RowBatch> pipeline_{
      {StageOrder::parallel, [this](RowBatch& rows) { pack_rows(rows); }},
      {StageOrder::sequential, [this](const RowBatch& rows) { encode_rows(rows); }}};
};

}  // namespace

void write_png(const RenderParameters& parameters, const PngOptions& options, const ByteSink& sink,
               const std::function<void(const PngRowSink&)>& render_rows) {
  PngEncoder encoder(parameters, options, sink);
  render_rows(std::bind_front(&PngEncoder::write_rows, &encoder));
  encoder.finish();
}

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }

std::optional<std::string> read_png_metadata(ByteSource source) {
  const std::shared_ptr<PngCodec> codec = make_png_codec(
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning),
      [](png_structpp png, png_infopp info) { png_destroy_read_struct(png, info, nullptr); });
  png_set_read_fn(codec->png, &source, [](png_structp reader, png_bytep target, std::size_t count) {
    if ((*static_cast<ByteSource*>(png_get_io_ptr(reader)))({reinterpret_cast<char*>(target), count}) < count)
      png_error(reader, "unexpected end of file");
  });
  png_set_crc_action(codec->png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  // Chunks from other programs may decompress to megabytes each.
  png_set_chunk_cache_max(codec->png, 64);
  png_read_info(codec->png, codec->info);
  if (auto metadata = find_metadata_text(*codec)) return metadata;
  // libpng reaches the chunks after the image data only by decoding it.
  const auto pass_count = static_cast<std::size_t>(png_set_interlace_handling(codec->png));
  for (std::size_t row = 0; row < pass_count * png_get_image_height(codec->png, codec->info); ++row)
    png_read_row(codec->png, nullptr, nullptr);
  png_read_end(codec->png, codec->info);
  return find_metadata_text(*codec);
}

}  // namespace frond
