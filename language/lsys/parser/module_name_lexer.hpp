#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "language/lsys/parser/statement_table.hpp"

namespace frond::lsys {

// The book's F with subscript l or r, as it appears when copied as plain text.
constexpr bool is_subscripted_edge(std::u32string_view name) { return name == U"Fl" || name == U"Fr"; }

constexpr bool is_bracket_name(std::u32string_view name) {
  return name.size() == 1 && is_one_of(name.front(), U"[]()");
}

// Finds the boundaries of module names, and distinguishes names from prose.
class ModuleNameLexer {
 public:
  explicit ModuleNameLexer(const StatementTable& statements);

  // Returns the longest module name at the start of `text`.
  [[nodiscard]] SourceSpan peek_name(const SourceSpan& text) const;
  // Splits `list` into module names, which are optionally separated by spaces or commas.
  [[nodiscard]] std::vector<SourceSpan> split_name_list(const SourceSpan& list) const;
  // Returns `text` with each character of a parameter list or declared name replaced by a non-letter
  // placeholder.
  [[nodiscard]] std::u32string mask_names_and_parameters(const SourceSpan& text) const;

  // Throws GrammarError for a comment after a mid-line '#', '//' or ';', which would be parsed as symbols.
  void reject_inline_comment(const SourceSpan& word) const;
  // Throws GrammarError if `rest` starts with a prose word.
  void reject_prose(const SourceSpan& rest) const;
  // These throw GrammarError for letters that resemble an undeclared name: "Leaf" in a pattern, "Leaf(2)" in
  // a word.
  void reject_undeclared_in_pattern(const SourceSpan& pattern) const;
  void reject_undeclared_in_word(const SourceSpan& word) const;

  // Whether `character` is F, G, f, a declared module, or in a pattern. Most letters of prose are not.
  [[nodiscard]] bool is_active_symbol(char32_t character) const {
    return active_symbols_.contains(character);
  }
  // Whether `variables`, `constants` or `ignore` lists `character`.
  [[nodiscard]] bool is_listed(char32_t character) const { return listed_symbols_.contains(character); }
  [[nodiscard]] bool is_literal() const { return is_literal_; }
  [[nodiscard]] bool has_subscripted_edges() const { return has_subscripted_edges_; }
  [[nodiscard]] bool has_parenthesis_brackets() const { return has_parenthesis_brackets_; }

 private:
  [[nodiscard]] std::size_t get_declared_name_length(std::u32string_view text) const;
  [[nodiscard]] bool is_inert_lower_case(char32_t character) const {
    return is_lower(character) && !is_active_symbol(character);
  }

  std::vector<std::u32string_view> declared_names_;  // longest first
  std::set<char32_t> active_symbols_;
  std::set<char32_t> listed_symbols_;
  bool has_parenthesis_brackets_;
  bool is_literal_;
  bool has_subscripted_edges_ = false;
};

}  // namespace frond::lsys
