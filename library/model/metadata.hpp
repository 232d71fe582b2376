#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "frond/model.hpp"

namespace frond {

// The data embedded in an exported SVG or PNG, so that frond can open it again.
struct Metadata {
  std::string grammar;  // arbitrary bytes
  OptionMap options;
};

// XML parsers and libpng both reject more by default.
inline constexpr std::size_t max_metadata_bytes = 7'000'000;

// Encodes as JSON in printable ASCII without `<`, `>` and `&`, which needs no escaping in XML. Throws
// TooLargeError if the result exceeds max_metadata_bytes.
std::string encode_metadata(const Metadata& metadata);

// Throws TooLargeError if `min_bytes` exceeds max_metadata_bytes.
void require_embeddable_size(std::size_t min_bytes);

// `header` is the first bytes of a file, and `read_remaining` reads the rest. Returns nullopt unless the file
// is an SVG or PNG. Throws FileError, naming the file, for an image that is corrupt or has no
// metadata.
std::optional<Metadata> read_metadata(std::string_view header, const std::string& file_name,
                                      const ByteSource& read_remaining = {});

}  // namespace frond
