#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "language/cpfg/preprocessor/source_text.hpp"

namespace frond::cpfg {

struct Macro;

struct MacroToken {
  CharacterSpan text{};
  SourceLocation location{};
  bool is_from_expansion = false;                // of a macro called at `location`
  bool is_unexpandable = false;                  // names a macro inside that macro's own expansion
  Macro* ended_macro = nullptr;                  // if set, a sentinel that ends this macro's expansion
  std::optional<std::size_t> parameter_index{};  // only in a macro body
};
using MacroTokens = std::vector<MacroToken>;

struct Macro {
  std::optional<std::size_t> parameter_count;
  MacroTokens body;
  bool is_expanding = false;
};

// The macros of a C preprocessor. The text of each `body` must outlive the table.
class MacroTable {
 public:
  // `parameters` is nullopt for an object-like macro.
  void define_macro(const std::u32string& name, const std::optional<std::vector<std::u32string>>& parameters,
                    CharacterSpan body);
  void undefine_macro(const std::u32string& name) { macros_.erase(name); }
  [[nodiscard]] bool is_defined(const std::u32string& name) const { return macros_.contains(name); }

  [[nodiscard]] const std::set<std::u32string>& get_expanded_names() const { return expanded_names_; }

  // Appends `characters` to `output`, with macros expanded.
  void expand_text(CharacterSpan characters, SourceText& output);

 private:
  Macro* find_expandable_macro(MacroToken& token);
  std::vector<MacroTokens> pop_arguments(const MacroToken& name, std::size_t parameter_count,
                                         MacroTokens& pending);
  void substitute_macro(const MacroToken& name, Macro& macro, MacroTokens& pending, std::size_t depth);
  MacroTokens expand_tokens(MacroTokens pending, std::size_t depth);
  void count_expanded_characters(std::size_t character_count, const SourceLocation& location);

  std::map<std::u32string, Macro> macros_;
  std::set<std::u32string> expanded_names_;
  std::size_t expanded_character_count_ = 0;
};

}  // namespace frond::cpfg
