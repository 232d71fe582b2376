#include "language/fractint/fractint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "language/fractint/block_scanner.hpp"
#include "language/fractint/byte_strings.hpp"
#include "language/fractint/entry_lowering.hpp"

namespace frond::fractint {
namespace {

// In other formats a brace follows an arrow or a key, or is inside a comment.
bool belongs_to_another_format(const Block& block) {
  constexpr std::array comment_prefixes{"#", "//", "#define"};
  if (std::ranges::count(comment_prefixes, block.name) > 0) return true;
  const std::string_view header = block.header;
  const std::size_t last_parenthesis = header.rfind(')');
  return std::ranges::any_of(
      std::array{get_prefix_before(header, '('), get_suffix(header, last_parenthesis)}, [](auto part) {
        return part.find_first_of(":=") != std::string_view::npos ||
               part.find("->") != std::string_view::npos || part.find("→") != std::string_view::npos;
      });
}

bool has_keyword(const Block& block) {
  for (std::string_view rest = block.body; !rest.empty();) {
    std::string_view line = get_prefix_before(consume_word(rest, "\n"), ';');
    if (line.find('}') != std::string_view::npos) rest = {};
    const std::string keyword = to_upper_case(consume_word(line, " \t="));
    if (keyword == "AXIOM" || keyword == "ANGLE") return true;
  }
  return false;
}

bool is_in_block_comment(std::string_view text, const Block& block) {
  const auto offset = static_cast<std::size_t>(block.body.data() - text.data());
  const std::size_t comment_start = text.rfind("/*", offset);
  if (comment_start == std::string_view::npos || text.substr(0, comment_start).ends_with(';')) return false;
  const std::size_t comment_end = text.find("*/", comment_start);
  return comment_end != std::string_view::npos && comment_end > offset;
}

struct LibraryIndex {
  std::vector<Block> entries;
  std::vector<std::pair<Block, std::string>> skipped;  // with the reason
};

LibraryIndex build_library_index(std::string_view text) {
  LibraryIndex library_index;
  std::unordered_map<std::string, std::uint32_t> lines_by_name;
  for (BlockScanner scanner(text); const auto block = scanner.get_next_block();) {
    if (!block->has_entry_name()) continue;
    if (!block->is_closed) {
      library_index.skipped.emplace_back(*block,
                                         "no '}' closes it before the next '{' or the end of the file");
    } else if (const auto [first, is_new] =
                   lines_by_name.emplace(to_upper_case(block->name), block->body_position.line);
               is_new) {
      library_index.entries.push_back(*block);
    } else {
      library_index.skipped.emplace_back(*block,
                                         fmt::format("the entry on line {} has that name", first->second));
    }
  }
  return library_index;
}

std::string format_skip_note(const Block& block, std::string_view reason) {
  return fmt::format("'{}' on line {} is skipped: {}", to_printable_text(block.name),
                     block.body_position.line, reason);
}

LibraryEntry try_read_entry(const Block& block) {
  LibraryEntry entry{to_printable_text(block.name), block.body_position.line};
  try {
    entry.parse_result = read_entry(block);
  } catch (const GrammarError& error) {
    entry.error = {error.get_diagnostic().position,
                   fmt::format("in entry '{}': {}", entry.name, error.what())};
  }
  return entry;
}

ParseResult read_named_entry(const LibraryIndex& library_index, std::string_view name) {
  const std::string upper_name = to_upper_case(name);
  const auto is_named = [&](const Block& block) {
    return to_upper_case(block.name) == std::string_view(upper_name).substr(0, max_name_size) ||
           to_upper_case(to_printable_text(block.name)) == upper_name;
  };
  if (const auto block = std::ranges::find_if(library_index.entries, is_named);
      block != library_index.entries.end()) {
    LibraryEntry entry = try_read_entry(*block);
    if (!entry.parse_result) throw GrammarError(entry.error);
    return std::move(*entry.parse_result);
  }
  for (const auto& [block, reason] : library_index.skipped) {
    if (is_named(block)) throw GrammarError({{}, format_skip_note(block, reason)});
  }
  throw GrammarError({{}, fmt::format("there is no entry {}; 'frond check' lists them", quote_bytes(name))});
}

ParseResult read_first_valid_entry(const LibraryIndex& library_index) {
  std::optional<Diagnostic> first_error;
  for (const Block& block : library_index.entries) {
    LibraryEntry entry = try_read_entry(block);
    if (!entry.parse_result) {
      first_error = first_error.value_or(entry.error);
      continue;
    }
    if (library_index.entries.size() + library_index.skipped.size() > 1) {
      entry.parse_result->notes.push_back(fmt::format(
          "no entry is named; using '{}', the first without an error; --entry picks another", entry.name));
    }
    return std::move(*entry.parse_result);
  }
  throw GrammarError(first_error.value_or(Diagnostic{{}, "this library has no entries"}));
}

}  // namespace

bool is_library(std::string_view bytes) {
  if (bytes.find('{') == std::string_view::npos) return false;
  const std::string text = normalise_bytes(bytes);
  for (BlockScanner scanner(text); const auto block = scanner.get_next_block();) {
    if (block->is_closed && block->has_entry_name() && !belongs_to_another_format(*block) &&
        has_keyword(*block))
      return !is_in_block_comment(text, *block);
  }
  return false;
}

ParseResult read_grammar(std::string_view bytes, const ReadOptions& options) {
  if (!options.constants.empty()) {
    throw GrammarError({{},
                        fmt::format("unknown constant {}; a Fractint entry defines none",
                                    quote_bytes(options.constants.begin()->first))});
  }
  const std::string text = normalise_bytes(bytes);
  const LibraryIndex library_index = build_library_index(text);
  return options.entry ? read_named_entry(library_index, *options.entry)
                       : read_first_valid_entry(library_index);
}

std::vector<std::string> for_each_entry(std::string_view bytes,
                                        const std::function<void(LibraryEntry)>& on_entry) {
  const std::string text = normalise_bytes(bytes);
  const LibraryIndex library_index = build_library_index(text);
  for (const Block& block : library_index.entries) on_entry(try_read_entry(block));
  std::vector<std::string> notes;
  notes.reserve(library_index.skipped.size());
  for (const auto& [block, reason] : library_index.skipped) notes.push_back(format_skip_note(block, reason));
  return notes;
}

}  // namespace frond::fractint
