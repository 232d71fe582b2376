#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "language/expression/parser.hpp"
#include "language/source/diagnostic.hpp"
#include "language/source/source_span.hpp"

namespace frond::cpfg {

// A file other than the model file.
struct AuxiliaryFile {
  std::string name;
  SourcePosition include_position;  // the model line that included it, if any
};

// The origin of a character. For macro output, the macro's call site.
struct SourceLocation {
  SourcePosition position;
  const AuxiliaryFile* file = nullptr;

  [[nodiscard]] SourcePosition get_model_position() const {
    return file != nullptr ? file->include_position : position;
  }
  [[nodiscard]] std::string format_line() const;  // "line 3", or "line 3 of 'plant.v'"
  [[nodiscard]] Diagnostic make_diagnostic(const std::string& message) const;
  [[noreturn]] void throw_error(const std::string& message) const;
};

// The reader's notes on a model, deduplicated and limited to `max_notes`.
class NoteList {
 public:
  void add_note(std::string note) {
    constexpr std::size_t max_notes = 20;
    if (notes_.size() > max_notes || std::ranges::find(notes_, note) != notes_.end()) return;
    notes_.push_back(notes_.size() < max_notes ? std::move(note) : "further notes are omitted");
  }

  [[nodiscard]] const std::vector<std::string>& get_notes() const { return notes_; }

 private:
  std::vector<std::string> notes_;
};

// Marks the digits that a named constant expands to. They follow a '-' if its value is negative.
struct ConstantOrigin {
  static constexpr std::uint32_t no_index = UINT32_MAX;

  std::uint32_t index = no_index;  // in Grammar::constants
  bool is_negative = false;
};

struct SourceCharacter {
  char32_t value = 0;
  SourceLocation location;
  ConstantOrigin origin{};
};

using SourceText = std::vector<SourceCharacter>;
using CharacterSpan = std::span<const SourceCharacter>;

std::u32string to_u32string(CharacterSpan characters);
std::vector<CharacterSpan> split_into_lines(CharacterSpan text);  // without line endings

// The length of the identifier at the start of `characters`, or 0.
std::size_t get_identifier_length(CharacterSpan characters);

constexpr bool is_blank(char32_t character) { return character == U' ' || character == U'\t'; }

// A scanner over a CharacterSpan. It skips the blanks after everything that it consumes.
class Cursor {
 public:
  // Errors are reported at `fallback_location` if `characters` is empty.
  explicit Cursor(CharacterSpan characters, SourceLocation fallback_location = {});

  [[nodiscard]] bool is_at_end() const { return remaining_.empty(); }
  [[nodiscard]] CharacterSpan get_remaining() const { return remaining_; }
  // The character at `offset`, or 0 beyond the end.
  [[nodiscard]] char32_t peek(std::size_t offset = 0) const {
    return offset < remaining_.size() ? remaining_[offset].value : 0;
  }
  [[nodiscard]] SourceLocation get_location() const {
    return is_at_end() ? end_location_ : remaining_.front().location;
  }

  void skip(std::size_t count);
  bool consume(std::u32string_view text);
  // Matches `words` case-insensitively, with any number of blanks for each space. `words` is in lower case.
  bool consume_words(std::u32string_view words);
  std::u32string consume_identifier();     // empty if none is next
  std::optional<double> consume_number();  // unsigned
  std::optional<double> consume_signed_number();
  // The tree of the signed number that is next, if its digits are a named constant's; otherwise empty.
  [[nodiscard]] SyntaxTree peek_constant_tree() const;

  void expect(std::u32string_view text);
  void expect_end() const;
  // Consumes an identifier. If none is next, the error names `expected`.
  std::u32string expect_identifier(std::string_view expected);
  // Throws a GrammarError that names `expected` and the remaining text.
  [[noreturn]] void throw_expected_error(std::string_view expected) const;

 private:
  CharacterSpan remaining_;
  SourceLocation end_location_;
};

// The hooks that expressions and `#if` conditions share.
class CursorExpressionParser : public ExpressionParser {
 public:
  // `description` names the text in messages: "an expression".
  CursorExpressionParser(const OperatorTable& operator_table, Cursor& cursor, std::string_view description)
      : ExpressionParser(operator_table),
        cursor_(cursor),
        initial_size_(cursor.get_remaining().size()),
        description_(description) {}

 protected:
  [[nodiscard]] Cursor& get_cursor() const { return cursor_; }

 private:
  [[nodiscard]] char32_t peek(std::size_t distance) const override { return cursor_.peek(distance); }
  void skip(std::size_t count) override { cursor_.skip(count); }
  [[nodiscard]] std::size_t get_offset() const override {
    return initial_size_ - cursor_.get_remaining().size();
  }
  void check_nesting(std::size_t depth) const override;
  [[noreturn]] void throw_error(const std::string& message) const override {
    cursor_.get_location().throw_error(message);
  }
  [[noreturn]] void throw_missing_token_error(std::u32string_view token) const override {
    cursor_.throw_expected_error(quote_text(token));
  }

  Cursor& cursor_;
  std::size_t initial_size_;
  std::string_view description_;
};

}  // namespace frond::cpfg
