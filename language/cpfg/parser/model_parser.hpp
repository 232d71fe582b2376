#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "language/cpfg/parser/production_parser.hpp"
#include "language/cpfg/preprocessor/source_text.hpp"
#include "language/grammar/grammar.hpp"

namespace frond::cpfg {

struct Section {
  std::vector<ParsedProduction> productions;
  Generation depth = 1;
};

// The last `ignore:` or `consider:`.
struct ContextFilter {
  std::string names;
  bool is_ignore_list = true;
  SourceLocation location{};

  [[nodiscard]] bool is_ignored(char name) const {
    return (names.find(name) != std::string::npos) == is_ignore_list;
  }
  [[nodiscard]] bool ignores_brackets() const { return is_ignored('[') && is_ignored(']'); }
};

// The syntax tree of a model, before lowering to a Grammar.
struct ParsedModel {
  Generation derivation_length = 0;
  std::optional<std::uint64_t> seed;
  ContextFilter context_filter;
  ParsedWord axiom;
  SourceLocation axiom_location;
  Section growth;
  Section decomposition;
  Section homomorphism;
  std::vector<Uniform> uniforms;
  SettingTrees setting_trees;
};

ParsedModel parse_model(CharacterSpan text, NoteList& notes);

}  // namespace frond::cpfg
