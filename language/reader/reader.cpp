#include "language/reader/reader.hpp"

#include <fmt/format.h>

#include "language/cpfg/cpfg.hpp"
#include "language/fractint/fractint.hpp"
#include "language/lsys/lsys.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond {

ParseResult read_grammar(std::string_view bytes, const ReadOptions& options) {
  if (bytes.size() > max_grammar_bytes) {
    throw GrammarError(
        {{}, fmt::format("the file is too large: a grammar may have {} MiB", max_grammar_bytes >> 20)});
  }
  if (is_library(bytes)) return fractint::read_grammar(bytes, options);
  ParseResult parse_result = cpfg::matches_format(bytes) ? cpfg::read_grammar(bytes, options)
                                                         : lsys::parse_grammar(bytes, options.constants);
  if (options.entry) {
    throw GrammarError({{},
                        fmt::format("there is no entry {}: this file is a single grammar",
                                    quote_text(decode_text(*options.entry)))});
  }
  return parse_result;
}

bool is_library(std::string_view bytes) {
  return bytes.size() <= max_grammar_bytes && fractint::is_library(bytes);
}

bool is_lsys(std::string_view bytes) { return !is_library(bytes) && !cpfg::matches_format(bytes); }

std::vector<std::string> for_each_entry(std::string_view bytes,
                                        const std::function<void(LibraryEntry)>& on_entry) {
  return fractint::for_each_entry(bytes, on_entry);
}

}  // namespace frond
