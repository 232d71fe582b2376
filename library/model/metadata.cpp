#include "library/model/metadata.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <nlohmann/json.hpp>
#include <vector>

#include "language/source/number_format.hpp"
#include "library/io/system_file_error.hpp"
#include "library/model/svg_metadata.hpp"
#include "render/export/png/png.hpp"

namespace frond {
namespace {

using Json = nlohmann::json;

// A JSON string must be valid UTF-8, so any other text is stored as an array of bytes.
Json bytes_to_json(const std::string& bytes) try {
  Json text = bytes;
  text.dump();
  return text;
} catch (const Json::type_error&) {
  return std::vector<std::uint8_t>(bytes.begin(), bytes.end());
}

std::string json_to_bytes(const Json& json) {
  if (json.is_string()) return json;
  const auto bytes = json.get<std::vector<std::uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

Metadata decode_metadata(const std::string& text) {
  const Json json = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > 8) throw FileError("it is nested too deeply");
    return true;
  });
  return {json_to_bytes(json.at("grammar")), json.at("options").get<OptionMap>()};
}

}  // namespace

std::string encode_metadata(const Metadata& metadata) {
  const Json json{{"grammar", bytes_to_json(metadata.grammar)}, {"options", metadata.options}};
  std::string text;
  for (const char character : json.dump(-1, ' ', true)) {
    if (character == '<' || character == '>' || character == '&') {
      text += fmt::format("\\u{:04x}", int{character});
    } else {
      text += character;
    }
  }
  require_embeddable_size(text.size());
  return text;
}

void require_embeddable_size(std::size_t min_bytes) {
  if (min_bytes <= max_metadata_bytes) return;
  throw TooLargeError(
      fmt::format("the grammar is too long to embed: it would take {} bytes or more, and the limit is {}",
                  format_count(min_bytes), format_count(max_metadata_bytes)));
}

std::optional<Metadata> read_metadata(std::string_view header, const std::string& file_name,
                                      const ByteSource& read_remaining) {
  if (!is_png(header) && !is_svg(header)) return std::nullopt;
  const ByteSource source = [unread = header, &read_remaining](std::span<char> buffer) mutable {
    const std::size_t count = unread.copy(buffer.data(), buffer.size());
    unread.remove_prefix(count);
    return count < buffer.size() && read_remaining ? count + read_remaining(buffer.subspan(count)) : count;
  };
  try {
    if (const auto text = is_png(header) ? read_png_metadata(source) : read_svg_metadata(source))
      return decode_metadata(*text);
  } catch (const Json::exception&) {
    throw FileError(fmt::format("the grammar in the image '{}' is corrupt", file_name));
  } catch (const SystemFileError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(fmt::format("the image '{}' is corrupt: {}", file_name, error.what()));
  }
  throw FileError(
      fmt::format("'{}' is an image with no embedded grammar\nnote: only an image that was exported with "
                  "--embed contains one",
                  file_name));
}

}  // namespace frond
