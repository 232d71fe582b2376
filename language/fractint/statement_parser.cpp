#include "language/fractint/statement_parser.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "language/fractint/byte_strings.hpp"

namespace frond::fractint {
namespace {

constexpr std::size_t max_line_size = 255;
constexpr int min_turns = 3;
constexpr int max_turns = 50;
constexpr std::string_view blanks = " \t";
constexpr std::string_view blanks_and_equals = " \t=";

class StatementParser {
 public:
  StatementParser(const Block& block, std::vector<std::string>& notes)
      : block_(block), notes_(notes), position_(block.body_position) {}

  ParsedEntry parse_block() && {
    if (!parse_lines()) {
      if (!block_.is_last) throw_header_error("its '}' ends it only on a line of its own");
      notes_.emplace_back("the '}' is not on a line of its own, so it is a symbol");
    }
    if (parsed_entry_.axiom.text.empty()) throw_header_error("it has no axiom; add a line such as 'Axiom F'");
    if (angle_.text.empty()) throw_header_error("it has no angle; add a line such as 'Angle 6'");

    const std::string_view digits = get_suffix(angle_.text, angle_.text.starts_with('+') ? 1 : 0);
    int& turns = parsed_entry_.turns_per_circle;
    const char* const end = std::from_chars(digits.begin(), digits.end(), turns).ptr;
    if (turns < min_turns || turns > max_turns) {
      throw GrammarError(
          {angle_.position, fmt::format("'Angle' takes how many turns make a circle, from {} to {}, not {}",
                                        min_turns, max_turns, quote_bytes(angle_.text))});
    }
    if (end != digits.end())
      notes_.push_back(fmt::format("the angle {} is read as {}", quote_bytes(digits), turns));
    return std::move(parsed_entry_);
  }

 private:
  // Returns whether a '}' ended the entry.
  bool parse_lines() {
    for (std::string_view rest = block_.body; !rest.empty();) {
      const std::string_view line_chunk = get_prefix_before(rest.substr(0, max_line_size), '\n');
      statement_ = get_prefix_before(line_chunk, ';');
      if (!parse_statement()) return true;
      rest.remove_prefix(line_chunk.size());
      is_overflow_ = !rest.starts_with('\n');
      if (is_overflow_) {
        position_.column += count_columns(line_chunk);
        continue;
      }
      rest.remove_prefix(1);
      position_ = {position_.line + 1, 1};
    }
    return false;
  }

  // Returns false at the closing '}'.
  bool parse_statement() {
    if (statement_.find_first_not_of(blanks) == std::string_view::npos) return true;
    std::string_view rest = statement_;
    const std::string_view first_word = consume_word(rest, blanks_and_equals);
    const std::string keyword = to_upper_case(first_word);
    if (keyword == "}") return false;
    if (keyword == "AXIOM" || keyword == "ANGLE") {
      const std::string_view value = consume_word(rest, blanks);
      if (value.empty())
        throw_error(first_word, fmt::format("{} needs a value on the same line", quote_bytes(first_word)));
      if (value == "=")
        throw_error(value, fmt::format("no space may come between {} and '='", quote_bytes(first_word)));
      (keyword == "AXIOM" ? parsed_entry_.axiom : angle_) =
          CommandString{to_upper_case(value), get_word_position(value)};
    } else if (keyword.size() == 1) {
      add_production(first_word, consume_word(rest, blanks_and_equals));
    } else {
      throw_error(first_word,
                  "expected 'Angle', 'Axiom', a rule such as 'F=FF' or '}', not " + quote_bytes(first_word));
    }
    if (const std::string_view extra_word = consume_word(rest, blanks); !extra_word.empty()) {
      throw_error(extra_word, extra_word == "}" ? "the '}' needs a line of its own"
                                                : quote_bytes(extra_word) +
                                                      " is an extra word: a string has no spaces, and a "
                                                      "comment starts with ';'");
    }
    if (is_overflow_ && !std::exchange(has_overflow_note_, true)) notes_.push_back(format_overflow_note());
    return true;
  }

  void add_production(std::string_view predecessor, std::string_view successor) {
    const char symbol = to_upper_case(predecessor.front());
    if (std::string_view("+-/\\@|!C<>[]").find(symbol) != std::string_view::npos)
      throw_error(predecessor, quote_bytes(predecessor) + " is a turtle command that cannot have a rule");
    CommandString& production =
        parsed_entry_.productions.try_emplace(symbol, CommandString{"", get_word_position(predecessor)})
            .first->second;
    production.text += to_upper_case(successor);
  }

  [[nodiscard]] SourcePosition get_word_position(std::string_view word) const {
    return {position_.line, position_.column + count_columns({statement_.data(), word.data()})};
  }

  [[nodiscard]] std::string format_overflow_note() const {
    return fmt::format("line {} is split after {} characters, as in Fractint", position_.line, max_line_size);
  }

  [[noreturn]] void throw_error(std::string_view word, const std::string& message) const {
    throw GrammarError(
        {get_word_position(word), is_overflow_ ? message + "; " + format_overflow_note() : message});
  }

  [[noreturn]] void throw_header_error(const std::string& message) const {
    throw GrammarError({{block_.body_position.line, block_.body_position.column - 1}, message});
  }

  const Block& block_;
  std::vector<std::string>& notes_;
  ParsedEntry parsed_entry_;
  CommandString angle_;
  std::string_view statement_;
  SourcePosition position_;   // of the statement
  bool is_overflow_ = false;  // the statement is the remainder of an overlong line
  bool has_overflow_note_ = false;
};

}  // namespace

ParsedEntry parse_entry(const Block& block, std::vector<std::string>& notes) {
  return StatementParser(block, notes).parse_block();
}

}  // namespace frond::fractint
