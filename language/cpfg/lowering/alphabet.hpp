#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "language/cpfg/parser/model_parser.hpp"

namespace frond::cpfg {

// A module with the command prefix that precedes it: the "@" of "@O". Productions ignore the prefix but the
// turtle does not, so each variant is a distinct symbol.
struct ModuleVariant {
  ModuleSignature signature;
  std::string prefix;
  SourceLocation location;  // the first occurrence
  bool is_spline = false;   // a '{' whose parameter may be non-zero

  [[nodiscard]] std::string get_command_name() const { return prefix + signature.name; }
  // The prefix of the following module.
  [[nodiscard]] std::string get_next_prefix() const;
};

// The symbols that are reachable in a model.
class Alphabet {
 public:
  explicit Alphabet(const ParsedModel& model);

  [[nodiscard]] const std::vector<ModuleVariant>& get_variants() const { return variants_; }
  [[nodiscard]] Symbols find_variants(ModuleSignature signature) const;
  // Whether the productions of `section` are ever matched against `symbol`.
  [[nodiscard]] bool is_reachable_in(const Section& section, Symbol symbol) const {
    return reachable_.contains({&section, symbol});
  }
  // `prefix` is empty for the axiom. For a successor it is the prefix of a predecessor that is_reachable_in
  // its section.
  [[nodiscard]] Symbols encode_word(const ParsedWord& word, std::string prefix) const;
  // The location of a production that may separate an "@" from its module, after which a symbol no longer
  // determines its command.
  [[nodiscard]] std::optional<SourceLocation> get_split_command_location() const {
    return split_command_location_;
  }

 private:
  using ProductionIndex = std::multimap<ModuleSignature, const ParsedProduction*>;

  std::string add_word(const ParsedWord& word, std::string prefix);
  void add_successors(const Section& section, const ProductionIndex& index, Symbol symbol);

  std::vector<ModuleVariant> variants_;
  std::map<std::pair<ModuleSignature, std::string>, Symbol> symbols_;
  std::set<std::pair<const Section*, Symbol>> reachable_;
  std::optional<SourceLocation> split_command_location_;
};

}  // namespace frond::cpfg
