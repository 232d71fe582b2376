#include "tests/reference/production_matcher.hpp"

#include <algorithm>
#include <ranges>

#include "language/analysis/grammar_traits.hpp"

namespace frond::reference {
namespace {

// Matches one production at one position. Call each match_ function once, in declaration order.
class ProductionMatcher {
 public:
  ProductionMatcher(const Grammar& grammar, const ContextIndex& context_index, EvaluationScope& scope)
      : alphabet_(grammar.alphabet), context_index_(context_index), scope_(scope) {}

  bool match_left_context(const Symbols& context, std::size_t position) {
    for (const Symbol symbol : context) bound_variable_count_ += alphabet_[symbol].parameter_count;
    std::size_t variable_index = bound_variable_count_;
    for (const Symbol symbol : std::views::reverse(context)) {
      position = context_index_.left_links[position];
      variable_index -= alphabet_[symbol].parameter_count;
      if (!bind_parameters(symbol, context_index_.word, position, variable_index)) return false;
    }
    return true;
  }

  bool match_predecessor(const Production& production, const Word& word) {
    std::size_t position = scope_.position;
    return consume_symbol(production.predecessor, word, position) &&
           std::ranges::all_of(production.predecessor_tail,
                               [&](Symbol symbol) { return consume_symbol(symbol, word, position); });
  }

  bool match_right_context(const Production& production, std::size_t position) {
    const Word& word = context_index_.word;
    std::size_t branch_depth = 0;
    std::uint32_t exact_closings = production.exact_close_mask;
    for (const Symbol symbol : production.right_context) {
      const Command command = alphabet_[symbol].command;
      if (command == Command::push) {
        while (position < word.size() && alphabet_[word.symbols[position]].is_ignored) ++position;
        ++branch_depth;
      } else {
        position = context_index_.right_links[position];
      }
      if (command == Command::pop) {
        if (branch_depth-- == 0) return is_branch_end(position);
        while ((exact_closings & 1) == 0 && !is_branch_end(position))
          position = context_index_.right_links[position + 1];
        exact_closings >>= 1;
      }
      if (!consume_symbol(symbol, word, position)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool is_branch_end(std::size_t position) const {
    const Word& word = context_index_.word;
    return position == word.size() || alphabet_[word.symbols[position]].command == Command::pop;
  }

  // If `symbol` is at `position`, copies its parameters to the variables that start at `variable_index`.
  bool bind_parameters(Symbol symbol, const Word& word, std::size_t position, std::size_t variable_index) {
    if (position == word.size() || word.symbols[position] != symbol) return false;
    for (std::size_t parameter_index = 0; parameter_index < alphabet_[symbol].parameter_count;
         ++parameter_index)
      scope_.variables.at(variable_index + parameter_index) =
          word.parameters[position * word.stride + parameter_index];
    return true;
  }

  bool consume_symbol(Symbol symbol, const Word& word, std::size_t& position) {
    if (!bind_parameters(symbol, word, position++, bound_variable_count_)) return false;
    bound_variable_count_ += alphabet_[symbol].parameter_count;
    return true;
  }

  std::span<const SymbolInfo> alphabet_;
  const ContextIndex& context_index_;
  EvaluationScope& scope_;
  std::size_t bound_variable_count_ = 0;
};

std::uint32_t pop_or_default(std::vector<std::uint32_t>& stack, std::uint32_t default_value) {
  if (stack.empty()) return default_value;
  const std::uint32_t top = stack.back();
  stack.pop_back();
  return top;
}

std::vector<std::uint32_t> compute_left_links(std::span<const SymbolInfo> alphabet,
                                              std::span<const Symbol> word) {
  const auto no_link = static_cast<std::uint32_t>(word.size());
  std::vector<std::uint32_t> links(word.size());
  std::vector<std::uint32_t> stack;
  for (std::uint32_t position = 0, last = no_link; position < no_link; ++position) {
    links[position] = last;
    const SymbolInfo& symbol_info = alphabet[word[position]];
    if (symbol_info.command == Command::push) {
      stack.push_back(std::uint32_t{last});
    } else if (symbol_info.command == Command::pop) {
      last = pop_or_default(stack, no_link);
    } else {
      last = symbol_info.is_ignored ? last : position;
    }
  }
  return links;
}

std::vector<std::uint32_t> compute_right_links(std::span<const SymbolInfo> alphabet,
                                               std::span<const Symbol> word, bool ignores_brackets) {
  const auto no_link = static_cast<std::uint32_t>(word.size());
  std::vector<std::uint32_t> links(word.size() + 1, no_link);
  std::vector<std::uint32_t> stack;
  for (std::uint32_t position = no_link, next = no_link; position-- > 0;) {
    const SymbolInfo& symbol_info = alphabet[word[position]];
    if (!is_bracket(symbol_info.command)) {
      next = symbol_info.is_ignored ? next : position;
    } else if (!ignores_brackets) {
      if (symbol_info.command == Command::pop) stack.push_back(std::uint32_t{next});
      next = symbol_info.command == Command::pop ? position : pop_or_default(stack, no_link);
    }
    links[position] = next;
  }
  return links;
}

}  // namespace

std::size_t find_branch_end(const Grammar& grammar, const Word& word, std::size_t position) {
  for (std::size_t depth = 0; position < word.size(); ++position) {
    const Command command = grammar.alphabet[word.symbols[position]].command;
    if (command == Command::push) ++depth;
    if (command == Command::pop && depth-- == 0) break;
  }
  return position;
}

ContextIndex::ContextIndex(const Grammar& grammar, const Word& source_word,
                           std::span<const Production> productions)
    : word(source_word) {
  const ProductionTraits features = compute_production_traits(productions);
  if (features.has_left_context) left_links = compute_left_links(grammar.alphabet, word.symbols);
  if (features.has_right_context)
    right_links = compute_right_links(grammar.alphabet, word.symbols,
                                      grammar.dialect_options.right_contexts_ignore_brackets);
}

bool match_production(const Grammar& grammar, const Word& word, const ContextIndex& context_index,
                      std::size_t ancestor_index, const Production& production, EvaluationScope& scope) {
  ProductionMatcher matcher(grammar, context_index, scope);
  return matcher.match_left_context(production.left_context, ancestor_index) &&
         matcher.match_predecessor(production, word) &&
         matcher.match_right_context(production, ancestor_index + 1 + production.predecessor_tail.size()) &&
         (production.condition.empty() ||
          evaluate_expression(production.condition, scope, production.position) != 0);
}

}  // namespace frond::reference
