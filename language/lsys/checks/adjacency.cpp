#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <vector>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/checks/checks.hpp"

namespace frond::lsys {
namespace {

// The extra bit represents the symbols outside a word, which a context reaches if the word can be empty.
constexpr std::size_t outside_bit = max_alphabet_size;
using NeighbourSet = std::bitset<outside_bit + 1>;

enum class ContextSide : std::uint8_t { left, right };

// Computes, for each symbol, a superset of the neighbours that a context on `side` can match.
class NeighbourAnalysis {
 public:
  NeighbourAnalysis(const Grammar& grammar, ContextSide side)
      : alphabet_(grammar.alphabet),
        side_(side),
        boundary_symbols_(alphabet_.size()),
        neighbours_(alphabet_.size()) {
    for (std::size_t symbol = 0; symbol < alphabet_.size(); ++symbol)
      boundary_symbols_[symbol].set(alphabet_[symbol].is_ignored ? outside_bit : symbol);
    // Bounds the fixed-point iteration, so that the run time stays linear.
    constexpr std::size_t max_pass_count = 16;
    for (std::size_t pass = 0; pass < max_pass_count && !has_converged_; ++pass) {
      has_converged_ = true;
      scan_word(grammar.axiom, {});
      for (const auto* productions : {&grammar.productions, &grammar.decomposition}) {
        for (const Production& production : *productions)
          merge_into(boundary_symbols_[production.predecessor],
                     scan_word(production.successor, neighbours_[production.predecessor]));
      }
    }
  }

  [[nodiscard]] bool may_be_adjacent(Symbol symbol, Symbol neighbour) const {
    return !has_converged_ || neighbours_[symbol][neighbour];
  }

 private:
  void merge_into(NeighbourSet& target, const NeighbourSet& source) {
    if ((target | source) == target) return;
    target |= source;
    has_converged_ = false;
  }

  static NeighbourSet replace_outside(NeighbourSet set, const NeighbourSet& outside) {
    return set[outside_bit] ? set.reset(outside_bit) | outside : set;
  }

  // Scans `word` away from the context's side. Returns the symbols that a context can match at the opposite
  // end.
  NeighbourSet scan_word(const Symbols& word, const NeighbourSet& outside) {
    const bool is_left_side = side_ == ContextSide::left;
    NeighbourSet current = NeighbourSet().set(outside_bit);
    std::vector<NeighbourSet> stack;
    for (std::size_t index = 0; index < word.size(); ++index) {
      const Symbol symbol = word[is_left_side ? index : word.size() - 1 - index];
      const Command command = alphabet_[symbol].command;
      if (command == (is_left_side ? Command::push : Command::pop)) {
        stack.push_back(current);
        if (!is_left_side) current.reset();  // a right context ends with its branch
      } else if (is_bracket(command)) {
        current = stack.back();
        stack.pop_back();
      } else {
        merge_into(neighbours_[symbol], replace_outside(current, outside));
        current = replace_outside(boundary_symbols_[symbol], current);
      }
    }
    return current;
  }

  std::span<const SymbolInfo> alphabet_;
  ContextSide side_;
  std::vector<NeighbourSet> boundary_symbols_;  // first context symbols in each symbol's derivations
  std::vector<NeighbourSet> neighbours_;
  bool has_converged_ = false;
};

// The analysis requires balanced words, and predecessors that are a single non-bracket symbol.
bool supports_neighbour_analysis(const Grammar& grammar) {
  const auto is_balanced = [&](const Symbols& word) {
    constexpr std::size_t max_branch_depth = 1000;  // bounds the stack's memory
    std::size_t depth = 0;
    for (const Symbol symbol : word) {
      const Command command = grammar.alphabet[symbol].command;
      if (command == Command::push && ++depth > max_branch_depth) return false;
      if (command == Command::pop && depth-- == 0) return false;
    }
    return depth == 0;
  };
  const auto is_supported = [&](const Production& production) {
    return production.predecessor_tail.empty() &&
           !is_bracket(grammar.alphabet[production.predecessor].command) && is_balanced(production.successor);
  };
  return !grammar.dialect_options.right_contexts_ignore_brackets && is_balanced(grammar.axiom) &&
         std::ranges::all_of(grammar.productions, is_supported) &&
         std::ranges::all_of(grammar.decomposition, is_supported);
}

}  // namespace

std::optional<std::string> find_impossible_context(std::span<const ParsedProduction> productions,
                                                   const Grammar& grammar) {
  if (std::ranges::none_of(grammar.productions, has_context) || !supports_neighbour_analysis(grammar))
    return std::nullopt;
  for (const ContextSide side : {ContextSide::left, ContextSide::right}) {
    const bool is_left_side = side == ContextSide::left;
    const NeighbourAnalysis analysis(grammar, side);
    for (const ParsedProduction& parsed : productions) {
      const Production& production = parsed.production;
      const Symbols& context = is_left_side ? production.left_context : production.right_context;
      if (parsed.section != ProductionSection::productions || context.empty()) continue;
      const Symbol neighbour = is_left_side ? context.back() : context.front();
      const SymbolInfo& symbol_info = grammar.alphabet[neighbour];
      if (is_bracket(symbol_info.command) || analysis.may_be_adjacent(production.predecessor, neighbour))
        continue;
      return fmt::format(
          "{} on line {} never applies: '{}' is never its {} neighbour; {}contexts skip only branches and "
          "the symbols under 'ignore:'",
          parsed.description, production.position.line, symbol_info.name, is_left_side ? "left" : "right",
          is_left_side ? "" : "a right context ends with its branch, and ");
    }
  }
  return std::nullopt;
}

}  // namespace frond::lsys
