#include "language/cpfg/parser/logical_lines.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "language/source/source_span.hpp"

namespace frond::cpfg {
namespace {

struct KeywordSyntax {
  std::u32string_view words;
  Keyword keyword;
};

constexpr auto keyword_table =
    std::to_array<KeywordSyntax>({{U"lsystem :", Keyword::lsystem},
                                  {U"derivation length :", Keyword::derivation_length},
                                  {U"seed :", Keyword::seed},
                                  {U"ignore :", Keyword::ignore},
                                  {U"consider :", Keyword::consider},
                                  {U"axiom :", Keyword::axiom},
                                  {U"decomposition", Keyword::decomposition},
                                  {U"homomorphism", Keyword::homomorphism},
                                  {U"maximum depth :", Keyword::maximum_depth},
                                  {U"endlsystem", Keyword::end},
                                  {U"start :", Keyword::statement_block},
                                  {U"end :", Keyword::statement_block},
                                  {U"start each :", Keyword::statement_block},
                                  {U"end each :", Keyword::statement_block},
                                  {U"define :", Keyword::arrays},
                                  {U"ring lsystem", Keyword::ring}});

using Arrows = std::span<const std::u32string_view>;

constexpr auto standard_arrows = std::to_array<std::u32string_view>({U"-->", U"→"});
// Before a standard arrow, "A->B" means "A-" with right context "B". So these are arrows only in a file
// without a standard one.
constexpr auto short_arrows = std::to_array<std::u32string_view>({U"->", U"=>", U"—>"});

void find_arrow(LogicalLine& logical_line, Arrows arrows) {
  const std::u32string characters = to_u32string(logical_line.text);
  for (const std::u32string_view arrow : arrows) {
    const std::size_t offset = characters.find(arrow);
    if (offset == npos || (logical_line.arrow_size && offset > logical_line.head_size)) continue;
    logical_line.head_size = offset;
    logical_line.arrow_size = arrow.size();
  }
}

LogicalLine make_logical_line(CharacterSpan line, Arrows arrows) {
  LogicalLine logical_line{SourceText(line.begin(), line.end())};
  Cursor cursor(line);
  for (const auto& [words, keyword] : keyword_table) {
    if (cursor.consume_words(words))
      return {std::move(logical_line.text), keyword, line.size() - cursor.get_remaining().size()};
  }
  find_arrow(logical_line, arrows);
  return logical_line;
}

// A leading tab continues the logical line, unless the result would be invalid; then it is only indentation.
bool can_continue(const LogicalLine& logical_line, const LogicalLine& next) {
  const bool is_complete = logical_line.keyword != Keyword::none || logical_line.arrow_size;
  return next.keyword == Keyword::none && !(is_complete && next.arrow_size);
}

void append_continuation(LogicalLine& logical_line, const LogicalLine& next) {
  logical_line.text.push_back({U' ', next.get_location()});
  if (next.arrow_size) {
    logical_line.head_size = logical_line.text.size() + next.head_size;
    logical_line.arrow_size = next.arrow_size;
  }
  logical_line.text.insert(logical_line.text.end(), next.text.begin(), next.text.end());
}

}  // namespace

std::vector<LogicalLine> split_logical_lines(CharacterSpan text) {
  const std::u32string characters = to_u32string(text);
  const auto contains_arrow = [&](std::u32string_view arrow) { return characters.find(arrow) != npos; };
  const Arrows arrows =
      std::ranges::any_of(standard_arrows, contains_arrow) ? Arrows(standard_arrows) : short_arrows;

  std::vector<LogicalLine> logical_lines;
  bool accepts_continuation = false;
  for (const CharacterSpan line : split_into_lines(text)) {
    accepts_continuation &= !line.empty() && line.front().value == U'\t';
    const Cursor content(line);
    if (content.is_at_end()) continue;
    LogicalLine next = make_logical_line(content.get_remaining(), arrows);
    if (accepts_continuation && can_continue(logical_lines.back(), next)) {
      append_continuation(logical_lines.back(), next);
    } else {
      logical_lines.push_back(std::move(next));
    }
    accepts_continuation = true;
  }
  return logical_lines;
}

}  // namespace frond::cpfg
