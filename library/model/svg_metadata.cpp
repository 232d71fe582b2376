#include "library/model/svg_metadata.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "frond/errors.hpp"
#include "library/model/metadata.hpp"

namespace frond {
namespace {

constexpr std::string_view grammar_namespace = "urn:frond:grammar";
constexpr char namespace_separator = ' ';

struct GrammarElement {
  XML_Parser parser = nullptr;
  std::string expanded_name = fmt::format("{}{}grammar", grammar_namespace, namespace_separator);
  std::optional<std::string> text{};
  bool is_complete = false;
  bool is_encoding_unknown = false;
};

void on_element_start(void* context, const XML_Char* name, const XML_Char** /*attributes*/) {
  auto& element = *static_cast<GrammarElement*>(context);
  if (!element.text && name == element.expanded_name) element.text.emplace();
}

void on_element_end(void* context, const XML_Char* name) {
  auto& element = *static_cast<GrammarElement*>(context);
  if (name != element.expanded_name) return;
  element.is_complete = true;
  XML_StopParser(element.parser, XML_FALSE);
}

void on_character_data(void* context, const XML_Char* characters, int length) {
  auto& element = *static_cast<GrammarElement*>(context);
  if (!element.text || element.is_complete) return;
  element.text->append(characters, static_cast<std::size_t>(length));
  // The factor of 2 allows for indentation.
  if (element.text->size() > 2 * max_metadata_bytes) XML_StopParser(element.parser, XML_FALSE);
}

// Expat decodes only UTF-8, UTF-16 and ISO 8859-1. The metadata is ASCII, so other bytes need only be valid
// XML.
int on_unknown_encoding(void* context, const XML_Char* /*name*/, XML_Encoding* encoding) {
  constexpr int placeholder_code_point = 0x100;
  static_cast<GrammarElement*>(context)->is_encoding_unknown = true;
  for (int byte = 0; byte < 256; ++byte) encoding->map[byte] = byte < 128 ? byte : placeholder_code_point;
  return XML_STATUS_OK;
}

// Encoded metadata has no line breaks, so each was inserted by an XML formatter in place of a space.
std::string unwrap_lines(std::string_view text) {
  std::string line;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    line.append(text.substr(0, text.find_last_not_of(" \t\r\n", end) + 1)) += ' ';
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n", end), text.size()));
  }
  return line.append(text);
}

}  // namespace

std::string format_metadata_element(std::string_view encoded) {
  return fmt::format(R"(<frond:grammar xmlns:frond="{}">{}</frond:grammar>)", grammar_namespace, encoded);
}

bool is_svg(std::string_view header) {
  using namespace std::string_view_literals;
  // White space, byte order marks, and the high bytes of UTF-16.
  const std::size_t start = header.find_first_not_of(" \t\r\n\xef\xbb\xbf\xfe\xff\0"sv);
  if (start == std::string_view::npos || header[start] != '<') return false;
  std::string ascii(header.substr(start));
  std::erase(ascii, '\0');
  const std::string first_tag = ascii.substr(0, ascii.find_first_of(" \t\r\n>"));
  if (first_tag == "<svg" || first_tag.ends_with(":svg")) return true;
  return (first_tag.starts_with("<?") || first_tag.starts_with("<!")) &&
         (ascii.find("<svg") != std::string::npos || ascii.find(":svg") != std::string::npos);
}

std::optional<std::string> read_svg_metadata(const ByteSource& source) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_owner(
      XML_ParserCreateNS(nullptr, namespace_separator), XML_ParserFree);
  if (!parser_owner) throw std::bad_alloc();
  XML_Parser parser = parser_owner.get();
  GrammarElement element{parser};
  XML_SetUserData(parser, &element);
  XML_SetElementHandler(parser, on_element_start, on_element_end);
  XML_SetCharacterDataHandler(parser, on_character_data);
  XML_SetUnknownEncodingHandler(parser, on_unknown_encoding, &element);

  std::vector<char> buffer(1 << 20);
  for (bool is_last = false; !is_last;) {
    const std::size_t byte_count = source(buffer);
    is_last = byte_count < buffer.size();
    if (XML_Parse(parser, buffer.data(), static_cast<int>(byte_count), is_last ? 1 : 0) != XML_STATUS_OK)
      break;
  }
  if (!element.is_complete) {
    const XML_Error error = XML_GetErrorCode(parser);
    if (error == XML_ERROR_NONE) return std::nullopt;
    throw FileError(
        fmt::format("line {}: {}", XML_GetCurrentLineNumber(parser),
                    error == XML_ERROR_ABORTED ? "the grammar is too long" : XML_ErrorString(error)));
  }
  if (element.is_encoding_unknown &&
      std::ranges::any_of(*element.text, [](unsigned char byte) { return byte >= 128; }))
    throw FileError("its grammar has characters outside ASCII; save it as UTF-8");
  return unwrap_lines(*element.text);
}

}  // namespace frond
