#include "language/source/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "language/source/text_decoding.hpp"

namespace frond {
namespace {

constexpr std::size_t max_context_characters = 100;

std::optional<std::u32string_view> find_line(std::u32string_view text, std::uint32_t line_number) {
  for (std::uint32_t line = 1; line < line_number; ++line) {
    const std::size_t end = text.find(U'\n');
    if (end == std::u32string_view::npos) return std::nullopt;
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find(U'\n'));
}

std::string format_line_with_caret(std::u32string_view line, std::uint32_t column) {
  const std::size_t caret_offset = std::min<std::size_t>(std::max(column, 1U) - 1, line.size());
  const std::size_t max_start = line.size() - std::min(line.size(), max_context_characters);
  const std::size_t start =
      std::min(caret_offset - std::min(caret_offset, max_context_characters / 2), max_start);
  const std::string_view prefix = start > 0 ? "..." : "";
  const std::string_view suffix = start < max_start ? "..." : "";
  return fmt::format("{}{}{}\n{:>{}}", prefix, to_printable(line.substr(start, max_context_characters)),
                     suffix, '^', prefix.size() + caret_offset - start + 1);
}

}  // namespace

std::string format_error(const Diagnostic& diagnostic, std::string_view file_name, std::string_view bytes) {
  const std::string name = to_printable(decode_text(file_name));
  const auto [line_number, column] = diagnostic.position;
  if (line_number == 0) return fmt::format("{}: error: {}", name, diagnostic.message);

  std::string report = fmt::format("{}:{}:{}: error: {}", name, line_number, column, diagnostic.message);
  const std::u32string text = decode_text(bytes);
  if (const auto line = find_line(text, line_number)) report += '\n' + format_line_with_caret(*line, column);
  return report;
}

}  // namespace frond
