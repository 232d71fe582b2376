#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "language/reader/reader.hpp"

namespace frond::test {

inline constexpr std::string_view pythagoras_text =
    "# Pythagoras tree\ngenerations: 10\nangle: 45\naxiom: A\nA -> B[A]A\nB -> BB\n\n"
    "interpret:\nA -> F\nB -> F\n[ -> [+\n] -> ]-\n";

std::string to_test_string(const Grammar& grammar, const Symbols& word);

std::string replace_all_substrings(std::string text, std::string_view from, std::string_view to);

// Adds no byte-order mark, and keeps one that `utf8_text` has.
std::string encode_utf16(std::string_view utf8_text, std::endian byte_order = std::endian::little);

// Formats the reference implementation's word as `frond derive` does.
std::string derive_reference_text(const Grammar& grammar, Generation generations);

// Derives with the serial reference implementation.
Symbols derive_reference_symbols(const Grammar& grammar, Generation generations);

// Parses `text` and returns its turtle commands after `generations` steps, each as one of "Ff+-|[]".
std::string get_turtle_commands(std::string_view text, Generation generations);

// Parses `text` and returns a one-line summary: "n=3 angle=90 F; F>FF; interpret*1 X>F".
std::string summarise_grammar(std::string_view text);

// Formats `expression` in postfix order, with uniforms as their values, parameters as $0, $1... and random
// values as ?1, ?2...
std::string to_test_string(const Expression& expression);

// Parses `text` and formats its productions in full: "B<A(_)>C:$0 1 > -> F($0):0.5; F -> FF".
std::string describe_productions(std::string_view text);

struct ExpectedError {
  ExpectedError(std::string_view error_text, std::uint32_t error_line,
                std::optional<std::uint32_t> error_column, std::string_view substring)
      : text(error_text), line(error_line), column(error_column), message_substring(substring) {}
  // Accepts any column.
  ExpectedError(std::string_view error_text, std::uint32_t error_line, std::string_view substring)
      : ExpectedError(error_text, error_line, std::nullopt, substring) {}

  std::string_view text;
  std::uint32_t line;
  std::optional<std::uint32_t> column;
  std::string_view message_substring;
};

void expect_parse_errors(std::initializer_list<ExpectedError> cases, const ReadOptions& options = {});

struct ExpectedNote {
  std::string_view text;
  std::string_view substring;
};

// Expects each `text` to produce a note that contains `substring`, and its `.lsys` conversion to produce no
// notes.
void expect_notes(std::initializer_list<ExpectedNote> cases);

void expect_no_notes(std::initializer_list<std::string_view> texts);

}  // namespace frond::test
