#include "language/cpfg/preprocessor/preprocessor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "language/cpfg/preprocessor/condition_evaluator.hpp"
#include "language/cpfg/preprocessor/limits.hpp"
#include "language/cpfg/preprocessor/macro_table.hpp"
#include "language/cpfg/preprocessor/source_text.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::cpfg {
namespace {

SourceText splice_lines(std::u32string_view characters, const AuxiliaryFile* file) {
  SourceText text;
  text.reserve(characters.size());
  SourcePosition position{1, 1};
  char32_t previous = 0;
  for (const char32_t character : characters) {
    if (character == U'\0') SourceLocation{position, file}.throw_error("a zero byte: this is not text");
    if (character == U'\n' && previous == U'\\') {
      text.pop_back();
    } else {
      text.push_back({character == U'\t' ? character : normalise_character(character), {position, file}});
    }
    previous = character;
    ++position.column;
    if (character == U'\n') position = {position.line + 1, 1};
  }
  return text;
}

// The length of the comment at the start of `characters`, or 0.
std::size_t get_comment_length(CharacterSpan characters) {
  if (characters.size() < 2 || characters[0].value != U'/') return 0;
  if (characters[1].value == U'/') {
    return CharacterSpan(characters.begin(), std::ranges::find(characters, U'\n', &SourceCharacter::value))
        .size();
  }
  if (characters[1].value != U'*') return 0;
  const auto terminator =
      std::ranges::search(characters.subspan(2), std::u32string_view(U"*/"), {}, &SourceCharacter::value);
  if (terminator.empty()) characters[0].location.throw_error("this comment is never closed with '*/'");
  return CharacterSpan(characters.begin(), terminator.end()).size();
}

// Whether a line that starts with `code` is an axiom, a production or the continuation of one.
bool is_word_line(const std::u32string& code) {
  const SourceSpan line = SourceSpan{code, {}}.trim_spaces();
  return line.peek(0) == U'\t' || starts_with_ignoring_case(line.text, U"axiom") ||
         (line.peek(0) != U'#' && find_explicit_arrow(line));
}

// Whether `comment`, which starts with "//" and follows `code` on its line, could be two roll symbols that
// continue a word.
bool resembles_rolls(CharacterSpan code, CharacterSpan comment) {
  const std::u32string comment_text = to_u32string(comment);
  const SourceSpan rest = SourceSpan{comment_text, {}}.subspan(comment_text.find_first_not_of(U'/'));
  if (!is_word_line(to_u32string(code)) || find_explicit_arrow(rest)) return false;
  std::size_t depth = 0;
  std::size_t lowercase_run_length = 0;
  for (const char32_t character : rest.text) {
    if (character == U'(') ++depth;
    if (character == U')' && depth > 0) --depth;
    lowercase_run_length =
        depth == 0 && is_lower(character) && character != U'f' ? lowercase_run_length + 1 : 0;
    if (lowercase_run_length == 2) return false;  // prose
  }
  const bool is_attached = !is_blank(code.back().value);
  if (rest.trim_spaces().empty()) return is_attached;
  return is_attached || !is_blank(rest.peek(0)) || rest.size() + 2 < comment_text.size() ||
         rest.contains_any(U"[]&^+F");
}

// Splices lines that end in a backslash, replaces each comment with a space, and normalises Unicode spaces,
// minus signs and arrows. Tabs are kept, because they continue a line. Adds a note for a "//" comment that
// resembles roll symbols.
SourceText strip_comments(std::u32string_view characters, const AuxiliaryFile* file, NoteList& notes) {
  SourceText text = splice_lines(characters, file);
  std::size_t output_size = 0;
  std::size_t line_start = 0;  // offset in the output
  for (std::size_t input_index = 0; input_index < text.size(); ++output_size) {
    const std::size_t length = get_comment_length(CharacterSpan(text).subspan(input_index));
    if (length > 0 && text[input_index + 1].value == U'/' &&
        resembles_rolls(CharacterSpan(text).first(output_size).subspan(line_start),
                        CharacterSpan(text).subspan(input_index, length))) {
      notes.add_note(fmt::format("the '//' on {} starts a comment, as in cpfg; write two rolls as '/ /'",
                                 text[input_index].location.format_line()));
    }
    if (text[input_index].value == U'\n') line_start = output_size + 1;
    text[output_size] = {length > 0 ? U' ' : text[input_index].value, text[input_index].location};
    input_index += std::max<std::size_t>(length, 1);
  }
  text.resize(output_size);
  return text;
}

constexpr auto conditional_directives =
    std::to_array<std::u32string_view>({U"if", U"ifdef", U"ifndef", U"elif", U"else", U"endif"});
constexpr auto other_directives =
    std::to_array<std::u32string_view>({U"define", U"undef", U"include", U"error", U"pragma", U"line"});

bool is_conditional_directive(std::u32string_view directive) {
  return std::ranges::count(conditional_directives, directive) > 0;
}

// Returns the directive's name, or an empty string if the line is not a directive: '#' is also a turtle
// symbol.
std::u32string consume_directive(Cursor& line) {
  if (!line.consume(U"#")) return {};
  std::u32string name = line.consume_identifier();
  std::ranges::transform(name, name.begin(), to_lower);
  return is_conditional_directive(name) || std::ranges::count(other_directives, name) > 0 ? name
                                                                                          : std::u32string();
}

std::vector<std::u32string> consume_macro_parameters(Cursor& cursor) {
  std::vector<std::u32string> parameters;
  cursor.expect(U"(");
  while (!cursor.consume(U")")) {
    if (!parameters.empty()) cursor.expect(U",");
    if (parameters.size() == max_macro_parameters) {
      cursor.get_location().throw_error(fmt::format("a macro may have {} parameters", max_macro_parameters));
    }
    parameters.push_back(cursor.expect_identifier("a name"));
  }
  return parameters;
}

std::string parse_include_name(Cursor rest) {
  const std::u32string text = to_u32string(rest.get_remaining());
  const std::size_t end = text.find(rest.peek() == U'<' ? U'>' : U'"', 1);
  if (!is_one_of(rest.peek(), U"\"<") || end == npos) rest.throw_expected_error("a file's name in quotes");
  std::u32string_view name = std::u32string_view(text).substr(1, end - 1);
  if (name.starts_with(U"./")) name.remove_prefix(2);
  if (name.find_first_of(U"/\\") != npos || name == U"..") {
    rest.get_location().throw_error(
        "'#include' reads only from the model's own directory, so it cannot read " + quote_text(name));
  }
  rest.skip(end + 1);
  rest.expect_end();
  return to_utf8(name);
}

struct Conditional {
  SourceLocation location;
  bool is_active = false;
  bool is_resolved = false;  // no later branch can be taken
  bool has_else = false;
};

class Preprocessor {
 public:
  Preprocessor(const ReadOptions& options, ConstantTable& constant_table, NoteList& notes)
      : options_(options), constant_table_(constant_table), notes_(notes) {}

  PreprocessedText preprocess_text(std::string_view bytes, const std::string& auxiliary_name) && {
    preprocess_file(
        bytes, auxiliary_name.empty() ? nullptr : &files_.emplace_back(AuxiliaryFile{auxiliary_name, {}}), 0);
    for (Constant& constant : constant_table_.constants)
      constant.is_expanded |=
          macros_.get_expanded_names().contains({constant.name.begin(), constant.name.end()});
    return {std::move(output_), std::move(files_)};
  }

 private:
  void preprocess_file(std::string_view bytes, const AuxiliaryFile* file, std::size_t depth) {
    const std::u32string characters = decode_text(bytes) + U"\n\n";  // a final backslash consumes one newline
    character_count_ += characters.size();
    if (character_count_ > max_characters) {
      SourceLocation{{1, 1}, file}.throw_error(
          fmt::format("a cpfg file may have {} characters, with those that it includes", max_characters));
    }
    const SourceText& text = texts_.emplace_back(strip_comments(characters, file, notes_));

    std::vector<Conditional> open_conditionals;
    const SourceCharacter* unexpanded = text.data();  // a macro's arguments may span lines
    for (const CharacterSpan line : split_into_lines(text)) {
      Cursor rest(line);
      const SourceLocation location = rest.get_location();
      const std::u32string directive = consume_directive(rest);
      if (directive.empty()) continue;
      const bool is_active = open_conditionals.empty() || open_conditionals.back().is_active;
      if (is_active) macros_.expand_text({unexpanded, line.data()}, output_);
      unexpanded = line.data() + line.size();

      if (is_conditional_directive(directive))
        handle_conditional(directive, rest, location, open_conditionals);
      if (!is_active) continue;
      if (directive == U"define") handle_define(rest);
      if (directive == U"undef") macros_.undefine_macro(rest.expect_identifier("a name"));
      if (directive == U"include") handle_include(rest, location, depth);
      if (directive == U"error")
        location.throw_error("#error " + to_printable(to_u32string(rest.get_remaining())));
    }
    if (!open_conditionals.empty())
      open_conditionals.back().location.throw_error("this condition is never closed with '#endif'");
    macros_.expand_text({unexpanded, text.data() + text.size()}, output_);
  }

  bool evaluate_directive(std::u32string_view directive, Cursor rest) {
    if (directive == U"else") return true;
    if (directive == U"if" || directive == U"elif") return evaluate_condition(rest, macros_);
    return macros_.is_defined(rest.expect_identifier("a name")) == (directive == U"ifdef");
  }

  void handle_conditional(std::u32string_view directive, Cursor rest, SourceLocation location,
                          std::vector<Conditional>& open_conditionals) {
    if (directive.starts_with(U"if")) {
      open_conditionals.push_back(
          {.location = location,
           .is_resolved = !open_conditionals.empty() && !open_conditionals.back().is_active});
    }
    if (open_conditionals.empty())
      location.throw_error(fmt::format("'#{}' has no '#if'", to_utf8(directive)));
    if (directive == U"endif") return open_conditionals.pop_back();
    Conditional& conditional = open_conditionals.back();
    if (conditional.has_else)
      location.throw_error(fmt::format("'#{}' cannot follow '#else'", to_utf8(directive)));
    conditional.has_else = directive == U"else";
    conditional.is_active = !conditional.is_resolved && evaluate_directive(directive, rest);
    conditional.is_resolved |= conditional.is_active;
  }

  void handle_define(Cursor rest) {
    const bool has_parameters = rest.peek(get_identifier_length(rest.get_remaining())) == U'(';
    const std::u32string name = rest.expect_identifier("a name");
    if (has_parameters) {
      const std::vector<std::u32string> parameters = consume_macro_parameters(rest);
      return macros_.define_macro(name, parameters, rest.get_remaining());
    }
    const std::string key = to_utf8(name);
    SourceText& body = texts_.emplace_back(rest.get_remaining().begin(), rest.get_remaining().end());
    if (const auto override_entry = options_.constants.find(key);
        override_entry != options_.constants.end()) {
      body.clear();
      for (const char32_t digit : decode_text(fmt::to_string(override_entry->second)))
        body.push_back({digit, rest.get_location()});
    }
    macros_.define_macro(name, std::nullopt, body);
    register_constant(key, body);
  }

  // If `body` is a number, marks it as the constant's, so that its expansions remain references.
  void register_constant(const std::string& name, SourceText& body) {
    Cursor cursor(body);
    const std::optional<double> number = cursor.consume_signed_number();
    if (!number || !cursor.is_at_end()) return;
    auto& [constants, indices] = constant_table_;
    const auto [entry, is_new] = indices.try_emplace(name, static_cast<std::uint32_t>(constants.size()));
    if (is_new) constants.push_back({name, *number});
    if (constants[entry->second].value != *number) return;  // a redefinition
    for (SourceCharacter& character : body) character.origin = {entry->second, std::signbit(*number)};
  }

  void handle_include(Cursor rest, SourceLocation location, std::size_t depth) {
    if (depth == max_include_depth)
      location.throw_error(fmt::format("'#include' may nest {} deep", max_include_depth));
    if (files_.size() >= max_includes)
      location.throw_error(fmt::format("a model may include {} files", max_includes));
    const std::string name = parse_include_name(rest);
    std::optional<std::string> bytes;
    try {
      bytes = options_.load_auxiliary_file(name);
    } catch (const GrammarError& error) {
      rest.get_location().throw_error(error.what());
    }
    if (!bytes)
      rest.get_location().throw_error(
          fmt::format("there is no file {} in the model's directory", quote_text(decode_text(name))));
    preprocess_file(*bytes, &files_.emplace_back(AuxiliaryFile{name, location.get_model_position()}),
                    depth + 1);
  }

  const ReadOptions& options_;
  ConstantTable& constant_table_;
  NoteList& notes_;
  MacroTable macros_;
  std::deque<AuxiliaryFile> files_;
  std::deque<SourceText> texts_;  // storage for macro bodies
  std::size_t character_count_ = 0;
  SourceText output_;
};

}  // namespace

PreprocessedText preprocess_text(std::string_view bytes, const std::string& auxiliary_name,
                                 const ReadOptions& options, ConstantTable& constant_table, NoteList& notes) {
  return Preprocessor(options, constant_table, notes).preprocess_text(bytes, auxiliary_name);
}

}  // namespace frond::cpfg
