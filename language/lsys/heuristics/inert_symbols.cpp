#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/heuristics/heuristics.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::lsys {
namespace {

// Words that is_pronounceable misses, because they are too short or consist of turtle symbols.
constexpr auto short_prose_words = std::to_array<std::u32string_view>(
    {U"or", U"Or", U"OR", U"AND", U"to", U"is",  U"if",  U"of",   U"in",   U"on",  U"at",
     U"by", U"as", U"so", U"ou",  U"et", U"for", U"and", U"ELSE", U"THEN", U"WITH"});

bool is_vowel(char32_t character) { return is_one_of(character, U"aeiou"); }

// Latin-1 and general punctuation, such as '«', '°' and '…', and the heavy plus sign.
bool is_typographic_punctuation(char32_t character) {
  return (character >= U'¡' && character <= U'¿' && character != U'µ') ||
         (character >= U'‐' && character <= U'⁞') || character == U'➕';
}

bool is_cyrillic_lower(char32_t character) { return character >= U'а' && character <= U'я'; }

// Pairs of a Cyrillic or Greek homoglyph and its Latin letter.
constexpr std::u32string_view homoglyph_pairs =
    U"АAВBСCЕEНHКKМMОOРPТTХXУYаaсcеeоoрpхxуyΑAΒBΕEϜFΗHΙIΚKΜMΝNΟOΡPΤTΧXΥYΖZοo";

void note_homoglyph(const WordParser& word_parser, std::vector<std::string>& notes) {
  for (const SymbolEntry& entry : word_parser.get_symbol_entries()) {
    const char32_t character = entry.name.peek(0);
    const std::size_t index = character > U'~' ? homoglyph_pairs.find(character) : npos;
    if (index == npos) continue;
    const std::u32string_view latin_letter = homoglyph_pairs.substr(index + 1, 1);
    if (word_parser.find_symbols(latin_letter).empty()) continue;
    notes.push_back(
        fmt::format("the {} on line {} is U+{:04X}, a different symbol from the Latin {} that it resembles",
                    quote_text(entry.name.text), entry.name.position.line, std::uint32_t{character},
                    quote_text(latin_letter)));
    return;
  }
}

class InertSymbolChecker {
 public:
  InertSymbolChecker(const WordParser& word_parser, const TurtleTable& turtle_table,
                     std::span<const SymbolInfo> alphabet)
      : word_parser_(word_parser), alphabet_(alphabet) {
    for (std::size_t index = 0; index < alphabet.size(); ++index) {
      const SymbolInfo& symbol_info = alphabet[index];
      const std::u32string_view name = word_parser.get_name(static_cast<Symbol>(index));
      const bool is_inert = name.size() == 1 && symbol_info.command == Command::none &&
                            !turtle_table.contains(name) &&
                            !word_parser.get_lexer().is_active_symbol(name.front()) &&
                            !word_parser.get_lexer().is_listed(name.front());
      is_inert_.push_back(is_inert);
      // The '+' and '-' from add_bracket_turns have no source position.
      const bool is_in_source = word_parser.get_symbol_entries()[index].name.position.line != 0;
      is_turtle_grammar_ |= name == U"F" || (is_in_source && is_rotation(symbol_info.command));
      has_digit_symbols_ |= is_digit(name.front()) && !is_inert;
      has_polygons_ |= symbol_info.command == Command::open_polygon;
    }
  }

  void check_word(std::span<const ModuleToken> word, bool is_axiom) {
    for (std::size_t start = 0; start < word.size();) {
      const bool is_number = is_digit(get_character(word[start]));
      const std::size_t end = find_run_end(word, start, is_number);
      if (is_number) {
        if (!number_note_) check_number(word, start, end);
      } else if (!prose_note_) {
        check_prose(word, start, end);
      }
      if (!punctuation_note_) check_punctuation(word, start, is_axiom);
      start = end;
    }
  }

  // Detects the 'x' in "X -> F[+x][-X]". Skips F and G, whose lower-case forms are distinct turtle symbols.
  void check_case(const ParsedProduction& production) {
    const char32_t predecessor = get_character(production.predecessor.front());
    if (case_note_ || !is_turtle_grammar_ || !is_letter(predecessor) || is_one_of(predecessor, U"FfGg"))
      return;
    const auto token = std::ranges::find_if(production.successor, [&](const ModuleToken& candidate) {
      return is_inert_[candidate.symbol] && to_lower(get_character(candidate)) == to_lower(predecessor);
    });
    if (token == production.successor.end()) return;
    case_note_ =
        fmt::format("the '{}' on line {} does nothing: it differs in case from the predecessor of {}",
                    alphabet_[token->symbol].name, token->position.line, production.description);
  }

  void append_notes(std::vector<std::string>& notes) const {
    for (const auto* note : {&prose_note_, &number_note_, &punctuation_note_, &case_note_}) {
      if (*note) notes.push_back(**note);
    }
  }

 private:
  // Returns 0 for a multi-character name.
  [[nodiscard]] char32_t get_character(const ModuleToken& token) const {
    const std::u32string_view name = word_parser_.get_name(token.symbol);
    return name.size() == 1 ? name.front() : 0;
  }

  [[nodiscard]] std::u32string get_text(std::span<const ModuleToken> run) const {
    std::u32string text;
    for (const ModuleToken& token : run) text += word_parser_.get_name(token.symbol);
    return text;
  }

  // Whether the module at `index` directly follows the previous module in the source text.
  [[nodiscard]] static bool is_adjacent(std::span<const ModuleToken> word, std::size_t index) {
    if (index == 0 || index >= word.size()) return false;
    const SourcePosition previous = word[index - 1].position;
    return word[index].position == SourcePosition{previous.line, previous.column + 1};
  }

  // Returns the end index of the run of adjacent digits or letters at `start`; `start + 1` for any other
  // module.
  [[nodiscard]] std::size_t find_run_end(std::span<const ModuleToken> word, std::size_t start,
                                         bool is_number) const {
    const auto is_member = [&](std::size_t index) {
      const char32_t character = get_character(word[index]);
      return is_number ? is_digit(character) : is_letter(character) || is_cyrillic_lower(character);
    };
    std::size_t end = start + 1;
    while (is_member(start) && is_adjacent(word, end) && is_member(end)) ++end;
    return end;
  }

  // Whether `run` has three consecutive lower-case letters (two after the capital of "Bud") that include a
  // vowel and two inert letters.
  [[nodiscard]] bool is_pronounceable(std::span<const ModuleToken> run) const {
    const bool is_short_name = run.size() == 3 && is_inert_[run.front().symbol];
    std::size_t length = 0;
    std::u32string inert_letters;
    bool has_vowel = false;
    for (const ModuleToken& token : run) {
      const char32_t character = get_character(token);
      if (is_upper(character)) {
        length = 0;
        inert_letters.clear();
        has_vowel = false;
        continue;
      }
      ++length;
      has_vowel |= is_vowel(character) || is_cyrillic_lower(character);
      if (is_inert_[token.symbol] && !is_one_of(character, inert_letters)) inert_letters += character;
      // Runs such as "abc" are the usual terminals of a formal grammar.
      const bool is_word =
          has_vowel && inert_letters.size() >= 2 && inert_letters.find_first_not_of(U"abcd") != npos;
      if (is_word && length >= (is_short_name ? 2U : 3U)) return true;
    }
    return false;
  }

  void check_prose(std::span<const ModuleToken> word, std::size_t start, std::size_t end) {
    const auto run = word.subspan(start, end - start);
    if (run.size() < 2) return;
    const auto is_inert = [&](const ModuleToken& token) { return is_inert_[token.symbol]; };
    if (std::ranges::none_of(run, is_inert)) return;
    const std::u32string text = get_text(run);
    const bool is_separate = run.size() < word.size() && !is_adjacent(word, start) && !is_adjacent(word, end);
    const bool is_short_word = is_separate && std::ranges::count(short_prose_words, text) > 0 &&
                               (is_lower(text.back()) || std::ranges::all_of(run, is_inert));
    const bool is_upper_case_word = run.size() >= 4 && !is_adjacent(word, start) && !is_adjacent(word, end) &&
                                    std::ranges::all_of(run, is_inert) &&
                                    text.find_first_of(U"EIOU") != npos &&
                                    text.find_first_not_of(U"ABCDE") != npos;
    if (!is_short_word && !(is_turtle_grammar_ && (is_upper_case_word || is_pronounceable(run)))) return;
    const bool is_alternation = text.size() == 2 && starts_with_ignoring_case(text, U"or");
    prose_note_ = fmt::format(
        "{} on line {} is read as {} symbols; {}", quote_text(text), run.front().position.line, run.size(),
        is_alternation ? "for a choice, give each successor its own rule with a weight such as ': 0.5'"
                       : "declare a long name under 'modules:', and put prose in a comment");
  }

  void check_number(std::span<const ModuleToken> word, std::size_t start, std::size_t end) {
    if (has_digit_symbols_ || !is_turtle_grammar_) return;
    const std::u32string digits = get_text(word.subspan(start, end - start));
    const std::uint32_t line = word[start].position.line;
    const SymbolInfo* previous = start > 0 ? &alphabet_[word[start - 1].symbol] : nullptr;
    // "F0" and "F1" are more likely subscripts than lengths.
    const bool is_tag = digits == U"0" || digits == U"1";
    if (previous != nullptr && previous->parameter_count == 0 &&
        (is_rotation(previous->command) || (!is_tag && accepts_amount(previous->command)))) {
      number_note_ = fmt::format(
          "the digits {0} on line {1} are symbols that do nothing; a parameter goes in parentheses, as in "
          "'{2}({3})'",
          quote_text(digits), line, previous->name, to_printable(digits.substr(0, 10)));
      return;
    }
    const bool is_subscript = is_adjacent(word, start) && is_letter(get_character(word[start - 1]));
    const Command next = end < word.size() ? alphabet_[word[end].symbol].command : Command::draw;
    if (!is_tag && !is_subscript && (is_step(next) || is_rotation(next))) {
      number_note_ =
          fmt::format("the digits {} on line {} are symbols that do nothing, not a repeat count or a weight",
                      quote_text(digits), line);
    }
  }

  void check_punctuation(std::span<const ModuleToken> word, std::size_t index, bool is_axiom) {
    const ModuleToken& token = word[index];
    const char32_t character = get_character(token);
    const bool ends_line = index + 1 == word.size() || word[index + 1].position.line != token.position.line;
    const bool is_rewritten = word_parser_.get_lexer().is_active_symbol(character);
    std::string_view description;
    if (is_turtle_grammar_ && is_inert_[token.symbol] && is_typographic_punctuation(character)) {
      description = "a symbol that does nothing";
    } else if (alphabet_[token.symbol].command == Command::vertex && ends_line && !has_polygons_ &&
               !is_rewritten) {
      description = "a polygon's vertex, not as a full stop";
    } else if (character == U'\\' && ends_line && index > 0 && (is_axiom || !is_adjacent(word, index)) &&
               is_only_3d_symbol(token.symbol)) {
      description = "a roll, not as a line break";
    } else if (is_comment_delimiter(word, index)) {
      description = "a turtle symbol, not as the start of a comment";
    } else {
      return;
    }
    punctuation_note_ = fmt::format("the '{}' on line {} is read as {}", alphabet_[token.symbol].name,
                                    token.position.line, description);
  }

  // Detects the '#' in "F+F # p1": between spaces, and before an inert lower-case letter or digit.
  [[nodiscard]] bool is_comment_delimiter(std::span<const ModuleToken> word, std::size_t index) const {
    const char32_t character = get_character(word[index]);
    const bool is_double_slash =
        character == U'/' && is_adjacent(word, index + 1) && get_character(word[index + 1]) == U'/';
    const std::size_t end = index + (is_double_slash ? 2 : 1);
    if (!(is_double_slash || is_one_of(character, U"#;")) || index == 0 || end == word.size()) return false;
    const char32_t next = get_character(word[end]);
    return alphabet_[word[index].symbol].parameter_count == 0 && !is_adjacent(word, index) &&
           !is_adjacent(word, end) && is_inert_[word[end].symbol] && (is_lower(next) || is_digit(next));
  }

  [[nodiscard]] bool is_only_3d_symbol(Symbol symbol) const {
    return alphabet_[symbol].parameter_count == 0 &&
           std::ranges::count_if(alphabet_, [](const SymbolInfo& symbol_info) {
             return is_rotation(symbol_info.command) && symbol_info.command != Command::turn_left &&
                    symbol_info.command != Command::turn_right;
           }) == 1;
  }

  const WordParser& word_parser_;
  std::span<const SymbolInfo> alphabet_;
  std::vector<bool> is_inert_;      // indexed by symbol
  bool is_turtle_grammar_ = false;  // false for a formal grammar, where most symbols are inert
  bool has_digit_symbols_ = false;
  bool has_polygons_ = false;
  std::optional<std::string> prose_note_;
  std::optional<std::string> number_note_;
  std::optional<std::string> punctuation_note_;
  std::optional<std::string> case_note_;
};

}  // namespace

void note_inert_symbols(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                        const WordParser& word_parser, const TurtleTable& turtle_table,
                        std::span<const SymbolInfo> alphabet, std::vector<std::string>& notes) {
  InertSymbolChecker checker(word_parser, turtle_table, alphabet);
  checker.check_word(axiom, true);
  for (const ParsedProduction& production : productions) {
    checker.check_word(production.successor, false);
    checker.check_case(production);
  }
  checker.append_notes(notes);
  note_homoglyph(word_parser, notes);
}

}  // namespace frond::lsys
