#include "kernels/scene/geometry_stream.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "kernels/instancing/instancing_plan.hpp"
#include "kernels/primitives/histogram.hpp"
#include "kernels/primitives/links.hpp"
#include "kernels/turtle/turtle.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/size_lower_bound.hpp"

namespace frond {
namespace {

// Runs the turtle over the slices of a word. A polygon cannot be split, so the symbols from an open brace on
// wait for the next slice.
class StreamingTurtle {
 public:
  StreamingTurtle(DeviceContext& device, const Grammar& grammar, const TurtleOptions& options)
      : device_(device), grammar_(grammar), options_(options), histogram_(grammar.alphabet.size()) {}

  PrimitiveBuffers interpret_slice(const Word& slice, bool is_last, Generation generation,
                                   std::optional<SymbolHistogram> slice_histogram) {
    if (!slice_histogram) slice_histogram = compute_histogram(device_, slice.symbols, histogram_.size());
    std::ranges::transform(histogram_, *slice_histogram, histogram_.begin(), std::plus());
    require_turtle_memory(device_, grammar_, options_, slice.stride, histogram_, generation);

    std::optional<OpenSuffix> suffix = is_last ? OpenSuffix{slice.size(), SymbolHistogram(histogram_.size())}
                                               : find_open_suffix(slice, *slice_histogram);
    if (!suffix) {
      require_linkable(count_symbols(histogram_));
      pending_.push_back(slice);
      return {};
    }
    pending_.push_back(get_subword(device_, slice, 0, suffix->start));
    const Word word = concatenate_words(device_, pending_);
    pending_.clear();
    if (suffix->start < slice.size())
      pending_.push_back(get_subword(device_, slice, suffix->start, slice.size()));
    std::ranges::transform(histogram_, suffix->histogram, histogram_.begin(), std::minus());
    carry_.turtle.has_next_slice = carry_.mirror.has_next_slice = !is_last;
    return interpret_word(device_, grammar_, word, std::exchange(histogram_, std::move(suffix->histogram)),
                          options_, &carry_);
  }

 private:
  struct OpenSuffix {
    std::uint64_t start = 0;
    SymbolHistogram histogram;
  };

  // The suffix of `slice` from its outermost open brace, or none if that brace is in an earlier slice.
  std::optional<OpenSuffix> find_open_suffix(const Word& slice, const SymbolHistogram& slice_histogram) {
    auto open = static_cast<std::int64_t>(count_command(grammar_, histogram_, Command::open_polygon) -
                                          count_command(grammar_, histogram_, Command::close_polygon));
    if (std::cmp_greater(open, count_command(grammar_, slice_histogram, Command::open_polygon)))
      return std::nullopt;
    OpenSuffix suffix{slice.size(), SymbolHistogram(histogram_.size())};
    for (Symbols block; open > 0; block.pop_back(), --suffix.start) {
      if (suffix.start == 0) return std::nullopt;
      if (block.empty()) {
        block.resize(std::min<std::uint64_t>(suffix.start, 1 << 16));
        device_.read(slice.symbols, suffix.start - block.size(), std::span(block));
      }
      const Command command = grammar_.alphabet[block.back()].command;
      open += (command == Command::close_polygon ? 1 : 0) - (command == Command::open_polygon ? 1 : 0);
      ++suffix.histogram[block.back()];
    }
    return suffix;
  }

  DeviceContext& device_;
  const Grammar& grammar_;
  TurtleOptions options_;
  TurtleCarry carry_;
  std::vector<Word> pending_;
  SymbolHistogram histogram_;  // of `pending_`
};

MemoryEstimate estimate_one_slice(const std::optional<InstancingPlan>& instancing, const Grammar& grammar,
                                  Generation generation, const TurtleOptions& options,
                                  const LaunchConfig& launch_config) {
  if (instancing) return instancing->estimate_memory(launch_config);
  MemoryEstimate estimate =
      estimate_word_memory(grammar, {.generation = generation, .is_interpreted = true}, launch_config);
  add_turtle_memory(estimate, launch_config, grammar, options,
                    predict_size(grammar, generation).interpreted_histogram);
  return estimate;
}

}  // namespace

std::uint64_t stream_geometry(DeviceContext& device, const Grammar& grammar, GeometryOptions options,
                              const PrimitiveSliceCallback& on_slice) {
  options.derivation.is_interpreted = true;
  const LaunchConfig& launch_config = device.get_launch_config();
  const Generation generation = options.derivation.generation;
  const std::optional<SizePrediction> size =
      has_growth_matrix(grammar) ? std::optional(predict_size(grammar, generation)) : std::nullopt;
  if (options.max_primitives != no_limit &&
      (size ? count_primitives(grammar, size->interpreted_histogram)
            : compute_size_lower_bound(grammar, generation).segment_count) > options.max_primitives)
    throw TooManyPrimitivesError(options.max_primitives);

  const std::uint64_t slice_symbols = options.derivation.slice_symbols.value_or(launch_config.slice_symbols);
  std::optional<InstancingPlan> instancing;
  if (size && count_symbols(size->interpreted_histogram) <= options.derivation.max_symbols)
    instancing = InstancingPlan::make(launch_config, grammar, generation, options.turtle, slice_symbols);
  if (size && slice_symbols == no_limit &&
      !estimate_one_slice(instancing, grammar, generation, options.turtle, launch_config)
           .fits(device.get_info())) {
    require_memory(device.get_info(), grammar, generation, [&](Generation other) {
      return estimate_geometry_memory(grammar, other, options.turtle, launch_config);
    });
  }

  std::uint64_t primitive_count = 0;
  std::uint64_t vertex_count = 0;
  const PrimitiveSliceCallback emit_slice = [&](PrimitiveBuffers slice) {
    if (slice.segments.empty()) return;
    slice.first_primitive = std::exchange(primitive_count, primitive_count + slice.segments.size());
    vertex_count += slice.vertices.size();
    if (primitive_count + vertex_count > options.max_primitives)
      throw TooManyPrimitivesError(options.max_primitives);
    on_slice(slice);
  };
  if (instancing) {
    instancing->run(device, emit_slice);
    return size->symbol_count;
  }
  StreamingTurtle turtle(device, grammar, options.turtle);
  bool is_first = true;
  return Derivation(device, grammar).stream_word(options.derivation, [&](const Word& slice, bool is_last) {
    const bool is_predicted = std::exchange(is_first, false) && is_last && size;
    emit_slice(
        turtle.interpret_slice(slice, is_last, generation,
                               is_predicted ? std::optional(size->interpreted_histogram) : std::nullopt));
  });
}

PrimitiveBuffers generate_geometry(DeviceContext& device, const Grammar& grammar, GeometryOptions options) {
  options.derivation.slice_symbols = no_limit;
  PrimitiveBuffers primitives;
  stream_geometry(device, grammar, options, [&](const PrimitiveBuffers& slice) { primitives = slice; });
  return primitives;
}

MemoryEstimate estimate_geometry_memory(const Grammar& grammar, Generation generation,
                                        const TurtleOptions& options, const LaunchConfig& launch_config) {
  return estimate_one_slice(InstancingPlan::make(launch_config, grammar, generation, options, no_limit),
                            grammar, generation, options, launch_config);
}

}  // namespace frond
