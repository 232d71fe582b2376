#include <fmt/format.h>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/checks/checks.hpp"

namespace frond::lsys {
namespace {

void check_right_context_brackets(const ModuleTokens& right, std::span<const SymbolInfo> alphabet) {
  std::size_t depth = 0;
  for (const ModuleToken& token : right) {
    const Command command = alphabet[token.symbol].command;
    if (command == Command::push && ++depth > max_context_nesting) {
      token.throw_error(
          fmt::format("a context may enter at most {} nested branches", int{max_context_nesting}));
    }
    if (command != Command::pop) continue;
    if (depth > 0) {
      --depth;
    } else if (&token != &right.back()) {
      token.throw_error("a right context ends with its branch, so nothing can follow this bracket");
    }
  }
}

void reject_brackets(const ModuleTokens& modules, std::span<const SymbolInfo> alphabet, const char* message) {
  for (const ModuleToken& token : modules) {
    if (is_bracket(alphabet[token.symbol].command)) token.throw_error(message);
  }
}

void reject_ignored_symbols(const ModuleTokens& context, const std::string& description,
                            std::span<const SymbolInfo> alphabet) {
  for (const ModuleToken& token : context) {
    const SymbolInfo& symbol_info = alphabet[token.symbol];
    if (symbol_info.is_ignored)
      token.throw_error(
          fmt::format("contexts skip '{}', so {} can never match", symbol_info.name, description));
  }
}

}  // namespace

void flag_ignored_symbols(const StatementTable& statements, const WordParser& word_parser,
                          std::vector<SymbolInfo>& alphabet) {
  const Setting* ignore = statements.find_setting(Key::ignore);
  const Setting* consider = statements.find_setting(Key::consider);
  if (ignore != nullptr && consider != nullptr) {
    consider->name.throw_error("'consider' and 'ignore' both select the context symbols; keep one");
  }
  if (ignore == nullptr && consider == nullptr) return;
  const bool has_ignore_list = ignore != nullptr;
  for (SymbolInfo& symbol_info : alphabet)
    symbol_info.is_ignored = !has_ignore_list && !is_bracket(symbol_info.command);
  for (const SourceSpan& name :
       word_parser.get_lexer().split_name_list((has_ignore_list ? ignore : consider)->value)) {
    const Symbols symbols = word_parser.find_symbols(name.text);
    if (has_ignore_list &&
        (symbols.empty() ? is_bracket_name(name.text) : is_bracket(alphabet[symbols.front()].command)))
      name.throw_error("brackets cannot be ignored: contexts follow the branches");
    for (const Symbol symbol : symbols) alphabet[symbol].is_ignored = has_ignore_list;
  }
}

void check_contexts(const StatementTable& statements, std::span<const ParsedProduction> productions,
                    const Grammar& grammar) {
  const std::span<const SymbolInfo> alphabet = grammar.alphabet;
  for (const ParsedProduction& production : productions) {
    if (production.left.empty() && production.right.empty()) continue;
    reject_brackets(production.left, alphabet,
                    "a left context has no brackets: matching continues in the parent branch");
    reject_brackets(production.predecessor, alphabet, "a predecessor with a bracket cannot have a context");
    check_right_context_brackets(production.right, alphabet);
    if (grammar.dialect_options.right_contexts_ignore_brackets)
      reject_brackets(production.right, alphabet,
                      "right contexts ignore brackets here, so they cannot contain any");
    if (grammar.dialect_options.contexts_follow_ancestors &&
        production.section != ProductionSection::productions && production.predecessor.size() > 1)
      production.predecessor[1].throw_error(
          "where contexts follow ancestors, this rule can be for one symbol only");
    if (statements.is_literal) continue;
    reject_ignored_symbols(production.left, production.description, alphabet);
    reject_ignored_symbols(production.right, production.description, alphabet);
  }
}

}  // namespace frond::lsys
