#include "tests/reference/rewriter.hpp"

#include <algorithm>
#include <utility>

#include "kernels/derive/selection/random.h"
#include "language/analysis/grammar_traits.hpp"
#include "tests/reference/production_selector.hpp"

namespace frond::reference {
namespace {

// A word and, if contexts follow ancestors, the index of each symbol's ancestor in an earlier word.
struct WordWithAncestors {
  Word word;
  std::vector<std::uint32_t> ancestor_indices{};
  bool any_production_applied = false;
};

// Appends modules to a word, growing its arrays in blocks.
class WordWriter {
 public:
  WordWriter(const Grammar& grammar, Word& word) : grammar_(grammar), word_(word) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  void append_symbols(const Symbols& symbols, const std::vector<Expression>& arguments,
                      const EvaluationScope& scope, SourcePosition source_position) {
    const std::size_t first = allocate_symbols(symbols.size());
    std::ranges::copy(symbols, word_.symbols.data() + first);
    if (arguments.empty()) return;
    auto argument = arguments.begin();
    float* module_parameters = word_.parameters.data() + first * word_.stride;
    for (const Symbol symbol : symbols) {
      for (std::size_t parameter_index = 0; parameter_index < grammar_.alphabet[symbol].parameter_count;
           ++parameter_index)
        module_parameters[parameter_index] = evaluate_expression(*argument++, scope, source_position);
      module_parameters += word_.stride;
    }
  }

  void append_copy(const Word& source, std::size_t position) {
    const std::size_t output_index = allocate_symbols(1);
    word_.symbols[output_index] = source.symbols[position];
    for (std::size_t parameter_index = 0; parameter_index < word_.stride; ++parameter_index)
      word_.parameters[output_index * word_.stride + parameter_index] =
          source.parameters[position * word_.stride + parameter_index];
  }

  void resize(std::size_t size) {
    word_.symbols.resize(size);
    word_.parameters.resize(size * word_.stride);
  }

 private:
  std::size_t allocate_symbols(std::size_t count) {
    constexpr std::size_t extra_capacity = 1024;
    if (size_ + count > word_.size()) resize(size_ + count + extra_capacity);
    return std::exchange(size_, size_ + count);
  }

  const Grammar& grammar_;
  Word& word_;
  std::size_t size_ = 0;
};

enum class CutMode : std::uint8_t { keep, erase };

struct RewritePass {
  std::span<const Production> productions{};
  Generation generation = 0;
  std::uint32_t index = 0;
  CutMode cut_mode = CutMode::keep;
  bool tracks_ancestors = false;
};

// Matches contexts in `context_word` at `ancestor_indices`. If those are empty, `context_word` must be
// `word`.
WordWithAncestors rewrite_word(const Grammar& grammar, const Word& word, const RewritePass& pass,
                               const Word& context_word,
                               std::span<const std::uint32_t> ancestor_indices = {}) {
  ProductionSelector selector(grammar, pass.productions, word, context_word);
  EvaluationScope scope{.generation = pass.generation,
                        .random_key = layout::compute_pass_key(grammar.seed, pass.generation, pass.index),
                        .allows_inexact_remainders = grammar.dialect_options.allows_inexact_remainders};
  WordWithAncestors next{.word = {.symbols = {}, .stride = word.stride}};
  // Most words grow by a smaller factor, and untouched pages use no physical memory.
  constexpr std::size_t expected_growth_factor = 4;
  next.word.symbols.reserve(expected_growth_factor * word.symbols.size());
  next.word.parameters.reserve(expected_growth_factor * word.parameters.size());
  WordWriter writer(grammar, next.word);
  const std::span<const Symbol> symbols = word.symbols;
  const bool erases_cuts = pass.cut_mode == CutMode::erase && has_command(grammar, Command::cut);
  std::size_t cut_end = 0;
  for (std::size_t position = 0; position < symbols.size(); ++position) {
    const Symbol symbol = symbols[position];
    const std::size_t ancestor_index = ancestor_indices.empty() ? position : ancestor_indices[position];
    scope.position = position;
    const Production* const production = selector.select_production(symbol, ancestor_index, scope);
    if (position < cut_end) {
      // Erased by a cut, regardless of the selected production.
    } else if (production != nullptr) {
      writer.append_symbols(production->successor, production->arguments, scope, production->position);
      next.any_production_applied = true;
    } else if (erases_cuts && grammar.alphabet[symbol].command == Command::cut) {
      cut_end = find_branch_end(grammar, word, position);
    } else {
      writer.append_copy(word, position);
    }
    if (pass.tracks_ancestors)
      next.ancestor_indices.resize(writer.size(), static_cast<std::uint32_t>(ancestor_index));
    if (production != nullptr) position += production->predecessor_tail.size();
  }
  writer.resize(writer.size());
  return next;
}

// `current.ancestor_indices` are indices into `ancestor_word`.
Word rewrite_to_depth(const Grammar& grammar, WordWithAncestors current, RewritePass pass, Generation depth,
                      const Word& ancestor_word) {
  pass.tracks_ancestors = grammar.dialect_options.contexts_follow_ancestors;
  for (Generation level = 0; level < depth && !pass.productions.empty(); ++level, ++pass.index) {
    WordWithAncestors next = rewrite_word(grammar, current.word, pass,
                                          current.ancestor_indices.empty() ? current.word : ancestor_word,
                                          current.ancestor_indices);
    if (!next.any_production_applied && !compute_production_traits(pass.productions).selection_uses_random)
      break;
    current = std::move(next);
  }
  return std::move(current.word);
}

Word erase_cuts(const Grammar& grammar, Word word) {
  if (!has_command(grammar, Command::cut) || grammar.dialect_options.draws_past_cut) return word;
  return rewrite_word(grammar, word, {.cut_mode = CutMode::erase}, word).word;
}

}  // namespace

Word derive_next_word(const Grammar& grammar, const Word& word, Generation generation) {
  const bool tracks_ancestors =
      grammar.dialect_options.contexts_follow_ancestors && !grammar.decomposition.empty();
  return rewrite_to_depth(
      grammar,
      rewrite_word(grammar, word, {grammar.productions, generation, 0, CutMode::erase, tracks_ancestors},
                   word),
      {grammar.decomposition, generation, layout::first_decomposition_pass}, grammar.decomposition_depth,
      word);
}

Word derive_word(const Grammar& grammar, Generation generation) {
  Word word{.symbols = {}, .stride = get_parameter_stride(grammar)};
  WordWriter writer(grammar, word);
  writer.append_symbols(grammar.axiom, grammar.axiom_arguments,
                        {.random_key = layout::compute_pass_key(grammar.seed, 0, 0),
                         .allows_inexact_remainders = grammar.dialect_options.allows_inexact_remainders},
                        grammar.axiom_position);
  writer.resize(writer.size());
  for (Generation next = 1; next <= generation; ++next) word = derive_next_word(grammar, word, next);
  return word;
}

Word apply_interpretation(const Grammar& grammar, Word word, Generation generation) {
  word = erase_cuts(grammar, std::move(word));
  if (grammar.interpretation.empty()) return word;
  const Word ancestor_word = grammar.dialect_options.contexts_follow_ancestors ? word : Word{};
  return erase_cuts(grammar,
                    rewrite_to_depth(grammar, {std::move(word)},
                                     {grammar.interpretation, generation, layout::first_interpretation_pass},
                                     grammar.interpretation_depth, ancestor_word));
}

}  // namespace frond::reference
