#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

#include "frond/types.hpp"

// A PNG or MTL file ends in a marker that holds the CRC-32 of all preceding bytes. It shows that frond wrote
// the file and that it is unmodified.
namespace frond {

enum class ChecksumFormat : std::uint8_t { png, mtl };

// Forwards bytes to `sink`, and appends the checksum marker in finish().
class ChecksumSink {
 public:
  ChecksumSink(ChecksumFormat format, ByteSink sink) : format_(format), sink_(std::move(sink)) {}

  void write_bytes(std::string_view bytes);
  // A PNG's marker includes the IEND chunk.
  void finish();

 private:
  ChecksumFormat format_;
  ByteSink sink_;
  std::uint32_t checksum_ = 0;
};

// Also returns false if the file cannot be read.
bool is_unmodified_output(ChecksumFormat format, const std::filesystem::path& path);

}  // namespace frond
