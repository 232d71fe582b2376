#include "tests/language/support.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <span>
#include <vector>

#include "language/grammar/word_format.hpp"
#include "language/printer/printer.hpp"
#include "tests/reference/rewriter.hpp"

namespace frond::test {
namespace {

// If `arguments` is empty, each parameter is formatted as '_'.
std::string format_test_modules(const Grammar& grammar, const Symbols& word,
                                std::span<const Expression> arguments = {}) {
  std::string text;
  std::size_t argument_index = 0;
  for (const Symbol symbol : word) {
    std::vector<std::string> parameters(grammar.alphabet[symbol].parameter_count);
    for (std::string& parameter : parameters)
      parameter = arguments.empty() ? "_" : to_test_string(arguments[argument_index++]);
    text += grammar.alphabet[symbol].name;
    if (!parameters.empty()) text += fmt::format("({})", fmt::join(parameters, ","));
  }
  EXPECT_EQ(argument_index, arguments.size());
  return text;
}

std::string format_test_productions(const Grammar& grammar, const std::vector<Production>& productions) {
  std::string text;
  for (const Production& production : productions) {
    text += fmt::format(" {}>{}", grammar.alphabet[production.predecessor].name,
                        to_test_string(grammar, production.successor));
  }
  return text;
}

}  // namespace

std::string to_test_string(const Grammar& grammar, const Symbols& word) {
  std::string text;
  for (const Symbol symbol : word) text += grammar.alphabet[symbol].name;
  return text;
}

std::string replace_all_substrings(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t index = text.find(from); index != std::string::npos;
       index = text.find(from, index + to.size()))
    text.replace(index, from.size(), to);
  return text;
}

std::string encode_utf16(std::string_view utf8_text, std::endian byte_order) {
  std::string bytes;
  for (const char16_t code_unit :
       std::filesystem::path(std::u8string(utf8_text.begin(), utf8_text.end())).u16string()) {
    bytes += static_cast<char>(byte_order == std::endian::big ? code_unit >> 8 : code_unit);
    bytes += static_cast<char>(byte_order == std::endian::big ? code_unit : code_unit >> 8);
  }
  return bytes;
}

std::string derive_reference_text(const Grammar& grammar, Generation generations) {
  const reference::Word word = reference::derive_word(grammar, generations);
  std::string text;
  append_word_text(text, grammar, word.symbols, word.parameters, static_cast<std::uint32_t>(word.stride));
  return text;
}

Symbols derive_reference_symbols(const Grammar& grammar, Generation generations) {
  return reference::derive_word(grammar, generations).symbols;
}

std::string get_turtle_commands(std::string_view text, Generation generations) {
  constexpr std::string_view command_characters = " Ff+-|[]";  // indexed by Command
  const Grammar grammar = read_grammar(text).grammar;
  const reference::Word word =
      reference::apply_interpretation(grammar, reference::derive_word(grammar, generations), generations);
  std::string commands;
  for (const Symbol symbol : word.symbols) {
    const Command command = grammar.alphabet[symbol].command;
    if (command != Command::none) commands += command_characters[static_cast<std::size_t>(command)];
  }
  return commands;
}

std::string summarise_grammar(std::string_view text) {
  const Grammar grammar = read_grammar(text).grammar;
  std::string summary;
  if (grammar.generations) summary += fmt::format("n={} ", *grammar.generations);
  if (grammar.angle_degrees) summary += fmt::format("angle={} ", *grammar.angle_degrees);
  summary += fmt::format("{};{}", to_test_string(grammar, grammar.axiom),
                         format_test_productions(grammar, grammar.productions));
  if (!grammar.interpretation.empty()) {
    summary += fmt::format("; interpret*{}{}", grammar.interpretation_depth,
                           format_test_productions(grammar, grammar.interpretation));
  }
  return summary;
}

std::string to_test_string(const Expression& expression) {
  constexpr auto operator_names = std::to_array<std::string_view>(  // indexed by Operation
      {"",      "$",     "generation", "?",   "",    "neg",  "!",     "abs", "sign",  "floor", "ceil",
       "round", "trunc", "sqrt",       "exp", "log", "log2", "log10", "sin", "cos",   "tan",   "asin",
       "acos",  "atan",  "+",          "-",   "*",   "/",    "%",     "^",   "atan2", "min",   "max",
       "<",     "<=",    ">",          ">=",  "==",  "!=",   "&&",    "||",  "?:"});
  std::vector<std::string> tokens;
  for (const auto& [operation, index, number] : bind_uniforms(expression)) {
    std::string& token = tokens.emplace_back(operator_names.at(operation));
    if (operation == op_number) token = fmt::to_string(number);
    if (operation == op_variable || operation == op_random) token += std::to_string(index);
  }
  return fmt::to_string(fmt::join(tokens, " "));
}

std::string describe_productions(std::string_view text) {
  const Grammar grammar = read_grammar(text).grammar;
  std::vector<std::string> lines;
  for (const Production& production : grammar.productions) {
    std::string& line = lines.emplace_back();
    if (!production.left_context.empty()) line += format_test_modules(grammar, production.left_context) + "<";
    line += format_test_modules(grammar, {production.predecessor}) +
            format_test_modules(grammar, production.predecessor_tail);
    if (!production.right_context.empty())
      line += ">" + format_test_modules(grammar, production.right_context);
    if (!production.condition.empty()) line += ":" + to_test_string(production.condition);
    line += " -> " + format_test_modules(grammar, production.successor, production.arguments);
    if (!production.weight.empty()) line += ":" + to_test_string(production.weight);
  }
  return fmt::to_string(fmt::join(lines, "; "));
}

void expect_parse_errors(std::initializer_list<ExpectedError> cases, const ReadOptions& options) {
  for (const ExpectedError& expected : cases) {
    SCOPED_TRACE(expected.text.substr(0, 200));
    try {
      read_grammar(expected.text, options);
      ADD_FAILURE() << "expected a GrammarError";
    } catch (const GrammarError& error) {
      const auto [position, message] = error.get_diagnostic();
      EXPECT_EQ(position.line, expected.line) << message;
      EXPECT_EQ(position.column, expected.column.value_or(position.column)) << message;
      EXPECT_NE(message.find(expected.message_substring), std::string::npos) << message;
    }
  }
}

void expect_notes(std::initializer_list<ExpectedNote> cases) {
  for (const auto& [text, substring] : cases) {
    SCOPED_TRACE(text);
    const ParseResult parse_result = read_grammar(text);
    const std::string notes = fmt::to_string(fmt::join(parse_result.notes, "\n"));
    EXPECT_NE(notes.find(substring), std::string::npos) << notes;
    expect_no_notes({print_grammar(parse_result)});
  }
}

void expect_no_notes(std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts)
    EXPECT_EQ(read_grammar(text).notes, std::vector<std::string>{}) << text;
}

}  // namespace frond::test
