#include "language/cpfg/preprocessor/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "language/cpfg/preprocessor/limits.hpp"
#include "language/expression/constant_folding.hpp"
#include "language/source/decimal.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::cpfg {

std::string SourceLocation::format_line() const {
  if (file == nullptr) return fmt::format("line {}", position.line);
  return fmt::format("line {} of '{}'", position.line, to_printable(decode_text(file->name)));
}

Diagnostic SourceLocation::make_diagnostic(const std::string& message) const {
  return {get_model_position(), file == nullptr ? message : fmt::format("{}: {}", format_line(), message)};
}

void SourceLocation::throw_error(const std::string& message) const {
  throw GrammarError(make_diagnostic(message));
}

std::u32string to_u32string(CharacterSpan characters) {
  std::u32string text(characters.size(), 0);
  std::ranges::transform(characters, text.begin(), &SourceCharacter::value);
  return text;
}

std::vector<CharacterSpan> split_into_lines(CharacterSpan text) {
  std::vector<CharacterSpan> lines;
  while (!text.empty()) {
    const CharacterSpan line(text.begin(), std::ranges::find(text, U'\n', &SourceCharacter::value));
    lines.push_back(line);
    text = text.subspan(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::size_t get_identifier_length(CharacterSpan characters) {
  if (characters.empty() || is_digit(characters.front().value)) return 0;
  const auto is_identifier_character = [](char32_t value) {
    return is_letter(value) || is_digit(value) || value == U'_';
  };
  return static_cast<std::size_t>(
      std::ranges::find_if_not(characters, is_identifier_character, &SourceCharacter::value) -
      characters.begin());
}

Cursor::Cursor(CharacterSpan characters, SourceLocation fallback_location)
    : remaining_(characters), end_location_(fallback_location) {
  if (!characters.empty()) {
    end_location_ = characters.back().location;
    ++end_location_.position.column;
  }
  skip(0);
}

void Cursor::skip(std::size_t count) {
  while (is_blank(peek(count))) ++count;
  remaining_ = remaining_.subspan(std::min(count, remaining_.size()));
}

bool Cursor::consume(std::u32string_view text) {
  if (!std::ranges::equal(remaining_.first(std::min(text.size(), remaining_.size())), text, {},
                          &SourceCharacter::value))
    return false;
  skip(text.size());
  return true;
}

bool Cursor::consume_words(std::u32string_view words) {
  std::size_t length = 0;
  for (const char32_t expected : words) {
    if (expected == U' ') {
      while (is_blank(peek(length))) ++length;
    } else if (to_lower(peek(length++)) != expected) {
      return false;
    }
  }
  skip(length);
  return true;
}

std::u32string Cursor::consume_identifier() {
  std::u32string name = to_u32string(remaining_.first(get_identifier_length(remaining_)));
  skip(name.size());
  return name;
}

std::optional<double> Cursor::consume_number() {
  const auto skip_digits = [&](std::size_t offset) {
    while (is_digit(peek(offset))) ++offset;
    return offset;
  };
  if (!is_digit(peek(peek() == U'.' ? 1 : 0))) return std::nullopt;
  std::size_t length = skip_digits(0);
  if (peek(length) == U'.') length = skip_digits(length + 1);
  const std::size_t exponent_offset = length + (is_one_of(peek(length + 1), U"+-") ? 2 : 1);
  if (to_lower(peek(length)) == U'e' && is_digit(peek(exponent_offset)))
    length = skip_digits(exponent_offset);

  const auto number = parse_number(to_u32string(remaining_.first(length)));
  if (!number || !fits_float(*number)) get_location().throw_error("this number is out of range");
  skip(length);
  return number;
}

std::optional<double> Cursor::consume_signed_number() {
  Cursor lookahead = *this;
  const bool is_negative = lookahead.consume(U"-");
  if (!is_negative) lookahead.consume(U"+");
  const auto number = lookahead.consume_number();
  if (!number) return std::nullopt;
  *this = lookahead;
  return is_negative ? -*number : *number;
}

SyntaxTree Cursor::peek_constant_tree() const {
  Cursor digits = *this;
  const bool has_minus = digits.consume(U"-");
  if (!has_minus) digits.consume(U"+");
  const ConstantOrigin origin = digits.is_at_end() ? ConstantOrigin{} : digits.remaining_.front().origin;
  if (origin.index == ConstantOrigin::no_index) return {};
  const double magnitude = digits.consume_number().value_or(0);
  SyntaxTree tree{{op_uniform, origin.index, origin.is_negative ? -magnitude : magnitude}};
  if (has_minus != origin.is_negative) tree.push_back({.operation = op_negate, .operand_count = 1});
  return tree;
}

void Cursor::expect(std::u32string_view text) {
  if (!consume(text)) throw_expected_error(quote_text(text));
}

void Cursor::expect_end() const {
  if (!is_at_end()) throw_expected_error("nothing more");
}

std::u32string Cursor::expect_identifier(std::string_view expected) {
  if (get_identifier_length(remaining_) == 0) throw_expected_error(expected);
  return consume_identifier();
}

void Cursor::throw_expected_error(std::string_view expected) const {
  if (is_at_end()) get_location().throw_error(fmt::format("expected {} here", expected));
  get_location().throw_error(
      fmt::format("expected {}, not {}", expected, quote_text(to_u32string(remaining_))));
}

void CursorExpressionParser::check_nesting(std::size_t depth) const {
  if (depth > max_nesting_depth)
    throw_error(fmt::format("{} may nest {} deep", description_, max_nesting_depth));
}

}  // namespace frond::cpfg
