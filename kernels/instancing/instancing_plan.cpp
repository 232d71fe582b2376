#include "kernels/instancing/instancing_plan.hpp"

#include <algorithm>
#include <utility>

#include "kernels/derive/derivation.hpp"
#include "kernels/instancing/expansion.hpp"
#include "kernels/instancing/hierarchy_builder.hpp"
#include "kernels/turtle/turtle.hpp"
#include "language/analysis/grammar_traits.hpp"

namespace frond {
namespace {

// A word that grows too slowly to show within this many generations gains little from instancing.
constexpr Generation max_depth = 64;

Grammar add_inert_brackets(Grammar grammar) {
  grammar.alphabet.push_back({"[", Command::push});
  grammar.alphabet.push_back({"]", Command::pop});
  return grammar;
}

// Appends `symbol` in brackets, so that the turtle draws it from the origin and returns there.
void append_enclosed(Symbols& word, Symbol symbol, const Grammar& grammar) {
  const auto close = static_cast<Symbol>(grammar.alphabet.size() - 1);
  const auto open = static_cast<Symbol>(close - 1);
  const Command command = grammar.alphabet[symbol].command;
  word.insert(word.end(), command == Command::pop ? 2 : 1, open);
  word.push_back(symbol);
  word.insert(word.end(), command == Command::push ? 2 : 1, close);
}

}  // namespace

std::optional<InstancingPlan> InstancingPlan::make(const LaunchConfig& launch_config, const Grammar& grammar,
                                                   Generation generation, const TurtleOptions& options,
                                                   std::uint64_t slice_symbols) {
  if (!launch_config.fuse_generations || !is_d0l(grammar) ||
      !get_turtle_features(grammar, options.colouring).is_basic() || !preserves_bracket_balance(grammar))
    return std::nullopt;
  const Grammar extended = add_inert_brackets(grammar);
  const std::size_t size = extended.alphabet.size();
  const GrowthMatrix productions(collect_successors(extended.productions, size), size);
  const Generation max_split_depth = std::min(generation, max_depth);
  std::vector<SymbolHistogram> coarse{
      productions.apply_to(compute_symbol_histogram(extended.axiom, size), generation - max_split_depth)};
  while (coarse.size() <= max_split_depth) coarse.push_back(productions.apply_to(coarse.back()));

  GrowthMatrix prototype_growth(collect_successors({}, size), size);
  for (const SuccessorsBySymbol& step : collect_interpretation_steps(extended))
    prototype_growth = prototype_growth.compose_with(GrowthMatrix(step, size));
  const std::uint64_t word_size = count_symbols(prototype_growth.apply_to(coarse.back()));
  if (word_size < launch_config.min_instanced_symbols) return std::nullopt;

  // The best depth minimises the symbols that the turtle reads.
  std::optional<Split> best;
  std::uint64_t min_turtle_symbols = word_size == saturated_count ? saturated_count : word_size / 2;
  for (Generation depth = 1; depth <= max_split_depth; ++depth) {
    prototype_growth = productions.compose_with(prototype_growth);
    const SymbolHistogram& histogram = coarse[max_split_depth - depth];
    std::uint64_t prototype_size = 0;
    for (std::size_t symbol = 0; symbol < size; ++symbol) {
      if (histogram[symbol] > 0)
        prototype_size = saturating_add(prototype_size, count_symbols(prototype_growth.get_rows()[symbol]));
    }
    if (best && prototype_size > min_turtle_symbols) break;
    const std::uint64_t turtle_symbols = saturating_add(prototype_size, count_symbols(histogram));
    if (turtle_symbols >= min_turtle_symbols || prototype_size > slice_symbols) continue;
    min_turtle_symbols = turtle_symbols;
    best = {depth, histogram, prototype_growth};
  }
  if (!best) return std::nullopt;
  return InstancingPlan(launch_config, extended, generation, options, std::move(*best), slice_symbols);
}

InstancingPlan::InstancingPlan(const LaunchConfig& launch_config, const Grammar& grammar,
                               Generation generation, const TurtleOptions& options, Split split,
                               std::uint64_t slice_symbols)
    : grammar_(grammar),
      generation_(generation),
      options_(options),
      split_(std::move(split)),
      slice_symbols_(slice_symbols),
      words_(grammar, generation, launch_config.fuse_generations) {
  Symbols prototype_word;
  std::uint64_t start = 0;
  for (std::size_t symbol = 0; symbol < grammar.alphabet.size(); ++symbol) {
    const std::uint64_t instance_count = split_.coarse_histogram[symbol];
    const std::uint64_t segments =
        instance_count == 0
            ? 0
            : count_command(grammar, split_.prototype_growth.get_rows()[symbol], Command::draw);
    if (segments > 0) append_enclosed(prototype_word, static_cast<Symbol>(symbol), grammar);
    prototype_ranges_.push_back({start, segments});
    start = saturating_add(start, segments);
    segment_count_ = saturating_add(segment_count_, saturating_multiply(instance_count, segments));
  }
  prototype_histogram_ =
      split_.prototype_growth.apply_to(compute_symbol_histogram(prototype_word, grammar.alphabet.size()));
  words_.add_word(prototype_word, split_.depth, collect_interpretation_steps(grammar));
  if (has_one_coarse_slice()) words_.add_word(grammar.axiom, generation - split_.depth, {});
}

MemoryEstimate InstancingPlan::estimate_memory(const LaunchConfig& launch_config) const {
  MemoryEstimate estimate = words_.estimate_memory();
  add_turtle_memory(estimate, launch_config, grammar_, options_, prototype_histogram_);
  add_bracket_scan_memory(estimate, launch_config, count_symbols(split_.coarse_histogram),
                          sizeof(layout::Pose2d));
  estimate.add_buffer(count_symbols(split_.coarse_histogram), sizeof(Segment));
  estimate.add_buffer(segment_count_, sizeof(Segment));
  return estimate;
}

void InstancingPlan::run(DeviceContext& device, const PrimitiveSliceCallback& on_slice) const {
  const std::vector<FusedRewritePlan::Output> words = words_.run(device);
  Grammar prototype_grammar = grammar_;
  prototype_grammar.initial_state = {};
  const PrimitiveBuffers prototypes = interpret_word(device, prototype_grammar, {words[0].text},
                                                     prototype_histogram_, {options_.angle_degrees});

  const std::vector<RigidTransform2d> transforms =
      compute_symbol_transforms(grammar_, split_.coarse_histogram, split_.depth, options_);
  const SuccessorTable table{device.upload(prototype_ranges_), 0, saturated_count};
  BracketCarry carry;
  std::uint64_t expanded_count = 0;
  const auto expand_slice = [&](const Word& coarse, bool is_last) {
    carry.has_next_slice = !is_last;
    const Buffer<Segment> poses =
        compute_poses(device, grammar_, options_, coarse.symbols, transforms, carry);
    Rewrite rewrite(device, KeyRange(coarse.symbols), table);
    rewrite.count_and_scan();
    const std::uint64_t size = is_last ? segment_count_ - expanded_count : rewrite.read_total();
    for (OutputWindow window; window.start < size;
         window.start += window.size, expanded_count += window.size) {
      // As many bytes as a slice of a word: expansion is so fast that first touching more memory would
      // dominate.
      window.size = get_even_part_size(size - window.start, divide_up(slice_symbols_, sizeof(Segment)));
      if (window.size < segment_count_)
        device.report_progress(
            {"drawing", static_cast<double>(expanded_count) / static_cast<double>(segment_count_)});
      on_slice(expand_instances(device, rewrite, size, window, {prototypes.segments}, poses));
    }
  };
  if (has_one_coarse_slice()) return expand_slice({words[1].text}, true);
  Derivation(device, grammar_)
      .stream_word({.generation = generation_ - split_.depth, .slice_symbols = slice_symbols_}, expand_slice);
}

}  // namespace frond
