#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "language/grammar/grammar.hpp"
#include "language/lsys/parser/module_name_lexer.hpp"
#include "language/lsys/syntax/expression_parser.hpp"

namespace frond::lsys {

// One occurrence of a symbol in the source text.
struct ModuleToken {
  Symbol symbol = 0;
  SourcePosition position;
  bool is_exact = false;  // followed by '=' in a pattern

  [[noreturn]] void throw_error(const std::string& message) const { throw GrammarError({position, message}); }
};
using ModuleTokens = std::vector<ModuleToken>;

Symbols to_symbols(std::span<const ModuleToken> modules);

struct ParsedWord {
  ModuleTokens modules;
  std::vector<Expression> arguments;
  std::vector<SourceSpan> argument_texts;
};

struct SymbolEntry {
  SourceSpan name;  // at its first occurrence
  std::uint8_t parameter_count = 0;
  SourceSpan decimal_comma{};  // first argument pair that resembles "0,5"
};

// Tokenises words, and assigns symbol indices in order of first occurrence.
class WordParser {
 public:
  explicit WordParser(const StatementTable& statements) : lexer_(statements) {}

  // Parses an axiom or a successor, given as one span per source line.
  ParsedWord parse_word(std::span<const SourceSpan> lines, ExpressionScope& scope);
  // Parses a predecessor or a context, and adds its formal parameters to `scope`.
  ModuleTokens parse_pattern(const SourceSpan& pattern, ExpressionScope& scope);
  // Returns the symbol for `name` and `parameter_count`, adding it if it is new.
  Symbol intern_symbol(const SourceSpan& name, std::size_t parameter_count);

  // Returns the symbols named `name`, one for each parameter count.
  [[nodiscard]] Symbols find_symbols(std::u32string_view name) const;
  // Indexed by symbol.
  [[nodiscard]] const std::vector<SymbolEntry>& get_symbol_entries() const { return symbol_entries_; }
  [[nodiscard]] std::u32string_view get_name(Symbol symbol) const {
    return symbol_entries_[symbol].name.text;
  }
  [[nodiscard]] const ModuleNameLexer& get_lexer() const { return lexer_; }

 private:
  void parse_line(const SourceSpan& line, ExpressionScope& scope, ParsedWord& word);

  ModuleNameLexer lexer_;
  std::vector<SymbolEntry> symbol_entries_;
  std::map<std::pair<std::u32string_view, std::size_t>, Symbol> symbols_;
};

}  // namespace frond::lsys
