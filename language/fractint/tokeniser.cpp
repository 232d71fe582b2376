#include "language/fractint/tokeniser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "language/expression/constant_folding.hpp"
#include "language/fractint/byte_strings.hpp"

namespace frond::fractint {
namespace {

Token scan_token(std::string_view text, SourcePosition position) {
  Token token{text.substr(0, 1)};
  if (!token.has_number()) return token;
  const std::string_view prefix = text.substr(1, 2).substr(0, text.substr(1, 2).find_first_not_of("IQ"));
  const std::string_view rest = text.substr(1 + prefix.size());
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789."));
  token.text = text.substr(0, 1 + prefix.size() + digits.size());

  const std::errc error = std::from_chars(digits.begin(), digits.end(), token.value).ec;
  if (prefix.find('Q') != std::string_view::npos) token.value = std::sqrt(token.value);
  if (prefix.find('I') != std::string_view::npos && token.value != 0) token.value = 1 / token.value;
  if (error == std::errc::result_out_of_range || !fits_float(token.value))
    throw GrammarError({position, fmt::format("the number in {} is out of range", quote_bytes(token.text))});
  if (token.is_colour()) token.value = std::fmod(std::trunc(token.value), palette_size);
  return token;
}

}  // namespace

std::vector<Token> tokenise_string(const CommandString& string, std::vector<std::string>& notes) {
  const auto add_note = [&](std::string_view message) {
    notes.push_back(fmt::format("in the string from line {}, {}", string.position.line, message));
  };
  // Editors substitute an em dash for both "-" and "--".
  if (string.text.find("—") != std::string::npos)
    throw GrammarError(
        {string.position, "a long dash may stand for '-' or '--'; type the one that is meant"});
  if (!std::ranges::all_of(string.text, is_printable_ascii))
    add_note("each byte that is not printable ASCII is a symbol, and does not draw or turn");

  std::vector<Token> tokens;
  tokens.reserve(string.text.size());
  std::size_t depth = 0;
  for (std::string_view rest = string.text; !rest.empty(); rest.remove_prefix(tokens.back().text.size())) {
    if (rest.front() == ']' && depth == 0) {
      add_note("an unmatched ']' discards the rest");
      break;
    }
    if (rest.front() == '[') ++depth;
    if (rest.front() == ']') --depth;
    tokens.push_back(scan_token(rest, string.position));
  }
  if (depth > 0) add_note("an unmatched '[' is closed at the end");
  tokens.insert(tokens.end(), depth, Token{"]"});
  return tokens;
}

}  // namespace frond::fractint
