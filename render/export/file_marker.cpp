#include "render/export/file_marker.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <string>

namespace frond {
namespace {

std::uint32_t update_checksum(std::uint32_t checksum, std::string_view bytes) {
  if (bytes.empty()) return checksum;  // zlib resets it for a null pointer
  return static_cast<std::uint32_t>(
      crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string encode_big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string encode_png_chunk(const std::string& type, const std::string& data) {
  return encode_big_endian(data.size()) + type + data + encode_big_endian(update_checksum(0, type + data));
}

// The length of the result does not depend on `checksum`.
std::string format_checksum_marker(ChecksumFormat format, std::uint32_t checksum) {
  const std::string digits = fmt::format("{:08x}", checksum);
  // The case of the chunk type makes it ancillary, private and unsafe to copy, so editors drop it.
  return format == ChecksumFormat::png ? encode_png_chunk("frND", digits) + encode_png_chunk("IEND", "")
                                       : "\n# frond checksum: " + digits + '\n';
}

// Returns fewer than `count` bytes at the end of the file.
std::string read_bytes(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

bool has_valid_marker(ChecksumFormat format, const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t file_size = std::filesystem::file_size(path, error);
  const std::size_t marker_size = format_checksum_marker(format, 0).size();
  if (error || file_size < marker_size) return false;
  std::ifstream file(path, std::ios::binary);
  std::uint32_t checksum = 0;
  for (std::size_t remaining = file_size - marker_size; remaining > 0 && file;) {
    const std::string bytes = read_bytes(file, std::min<std::size_t>(remaining, 1 << 16));
    checksum = update_checksum(checksum, bytes);
    remaining -= bytes.size();
  }
  return read_bytes(file, marker_size + 1) == format_checksum_marker(format, checksum);
}

// The format of version 0.1.0, which must not follow later changes. The length does not depend on `rgb`.
std::string format_legacy_material(std::uint32_t rgb) {
  return fmt::format("\nnewmtl colour_{:06x}\nKd {:.4f} {:.4f} {:.4f}\nKs 0.1 0.1 0.1\nNs 100\nillum 2\n",
                     rgb, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0);
}

// Version 0.1.0 wrote no marker, but each material is determined by its name, so edits are still detectable.
bool is_legacy_material_file(const std::filesystem::path& path) {
  constexpr std::string_view header = "# Made by frond.\n";
  std::ifstream file(path, std::ios::binary);
  if (read_bytes(file, header.size()) != header) return false;
  const std::size_t material_size = format_legacy_material(0).size();
  for (std::string material; !(material = read_bytes(file, material_size)).empty();) {
    std::uint32_t rgb = 0;
    std::from_chars(material.data() + (material.find('_') + 1), material.data() + material.size(), rgb, 16);
    if (material != format_legacy_material(rgb)) return false;
  }
  return !file.bad();
}

}  // namespace

void ChecksumSink::write_bytes(std::string_view bytes) {
  checksum_ = update_checksum(checksum_, bytes);
  sink_(bytes);
}

void ChecksumSink::finish() { sink_(format_checksum_marker(format_, checksum_)); }

bool is_unmodified_output(ChecksumFormat format, const std::filesystem::path& path) {
  return has_valid_marker(format, path) || (format == ChecksumFormat::mtl && is_legacy_material_file(path));
}

}  // namespace frond
