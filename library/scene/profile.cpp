#include <algorithm>
#include <chrono>
#include <functional>
#include <numeric>
#include <utility>

#include "kernels/geometry/geometry_stats.hpp"
#include "kernels/primitives/histogram.hpp"
#include "kernels/turtle/turtle.hpp"
#include "library/scene/scene.hpp"

namespace frond {
namespace {

class Profiler {
 public:
  Profiler(DeviceContext& device, const Model& model)
      : device_(device), grammar_(*model.grammar), options_(get_geometry_options(model)) {
    require_symbol_limit(grammar_, options_.derivation);
    // One slice is fastest.
    if (fits_in_one_slice()) options_.derivation.slice_symbols = no_limit;
  }
  ~Profiler() { device_.set_profiling(was_profiling_); }
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  ProfileRun run() {
    try {
      return time_run();
    } catch (const TooLargeError&) {
      // An earlier generation may be larger, and a word with contexts may fit where its primitives do not.
      if (!std::exchange(options_.derivation.slice_symbols, std::nullopt)) throw;
      return time_run();
    }
  }

 private:
  // Returns the word's size before interpretation.
  std::uint64_t add_word_histogram(Derivation& derivation, const DerivationOptions& options,
                                   SymbolHistogram& histogram) {
    histogram.resize(grammar_.alphabet.size());
    return derivation.stream_word(options, [&](const Word& slice, bool /*is_last*/) {
      std::ranges::transform(histogram, compute_histogram(device_, slice.symbols, histogram.size()),
                             histogram.begin(), std::plus());
    });
  }

  bool fits_in_one_slice() try {
    if (has_contexts(grammar_)) return true;
    const DeviceInfo& info = device_.get_info();
    const LaunchConfig& launch_config = device_.get_launch_config();
    // A CPU's memory is the host's, which other programs need too.
    const std::uint64_t max_bytes = info.kind == DeviceKind::cpu ? std::uint64_t{1} << 30 : no_limit;
    const auto fits = [&](const MemoryEstimate& estimate) {
      return estimate.fits(info) && estimate.total_bytes <= max_bytes;
    };
    const Generation generation = options_.derivation.generation;
    if (has_growth_matrix(grammar_)) {
      return fits(estimate_word_memory(grammar_, {generation}, launch_config)) &&
             fits(estimate_geometry_memory(grammar_, generation, options_.turtle, launch_config));
    }
    // Counting stops as soon as the word alone would not fit.
    SymbolHistogram histogram;
    Derivation derivation(device_, grammar_);
    const std::uint64_t size =
        add_word_histogram(derivation,
                           {.generation = generation,
                            .is_interpreted = true,
                            .max_symbols = std::min(max_bytes / 2, info.max_buffer_bytes)},
                           histogram);
    MemoryEstimate estimate =
        estimate_pass_memory(size, std::max(size, count_symbols(histogram)), get_parameter_stride(grammar_));
    add_turtle_memory(estimate, launch_config, grammar_, options_.turtle, histogram);
    return fits(estimate);
  } catch (const TooLargeError&) {
    return false;
  }

  double measure_wall_ms(const std::function<void()>& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    device_.finish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

  ProfileRun time_run() {
    DerivationOptions word_options = options_.derivation;
    word_options.is_interpreted = false;
    ProfileRun run;
    device_.take_stage_times();
    device_.set_profiling(true);
    SymbolHistogram histogram;
    Derivation derivation(device_, grammar_);
    run.derive_ms = measure_wall_ms([&] { add_word_histogram(derivation, word_options, histogram); });
    run.passes = derivation.get_pass_counts();
    run.stage_ms = device_.take_stage_times();
    for (std::size_t symbol = 0; symbol < histogram.size(); ++symbol) {
      if (histogram[symbol] > 0) run.symbol_counts[grammar_.alphabet[symbol].name] += histogram[symbol];
    }

    GeometryStatsAccumulator accumulator(device_);
    run.draw_ms = measure_wall_ms([&] {
      stream_geometry(device_, grammar_, options_,
                      [&](const PrimitiveBuffers& slice) { accumulator.add_slice(slice); });
    });
    run.measures = accumulator.read_stats();
    require_finite(run.measures, word_options.generation);
    // Drawing derives the word again, and those stages are already counted.
    const StageTimes draw_stage_ms = device_.take_stage_times();
    for (const Stage stage : {Stage::turtle, Stage::measure})
      run.stage_ms.at(to_index(stage)) = draw_stage_ms.at(to_index(stage));
    device_.set_profiling(false);

    // Profiling and kernel builds slow short runs down, so those are timed again without them.
    constexpr double max_repeated_ms = 2000;
    if (std::accumulate(run.stage_ms.begin(), run.stage_ms.end(), 0.0) > max_repeated_ms) {
      run.derive_ms -= run.stage_ms.at(to_index(Stage::histogram));
      run.draw_ms -= run.stage_ms.at(to_index(Stage::measure));
      return run;
    }
    run.derive_ms = measure_wall_ms(
        [&] { Derivation(device_, grammar_).stream_word(word_options, [](const Word&, bool) {}); });
    run.draw_ms = measure_wall_ms(
        [&] { stream_geometry(device_, grammar_, options_, [](const PrimitiveBuffers&) {}); });
    return run;
  }

  DeviceContext& device_;
  bool was_profiling_ = device_.is_profiling();
  const Grammar& grammar_;
  GeometryOptions options_;
};

}  // namespace

std::vector<ProfileRun> profile_model(const Device& device, const Model& model, std::uint32_t run_count,
                                      const ProgressCallback& on_progress) {
  require_drawable(model);
  const ProgressScope progress(*device.get_context(), on_progress);
  const Model resolved = resolve_generations(device, model);
  std::vector<ProfileRun> runs;
  run_with_source_errors(resolved, [&] {
    Profiler profiler(*device.get_context(), resolved);
    while (runs.size() < run_count) runs.push_back(profiler.run());
  });
  if (!runs.empty() && needs_local_origin(runs.front().measures.bounds)) {
    const Bounds bounds = draw_figure(device, resolved).measures.bounds;
    for (ProfileRun& run : runs) run.measures.bounds = bounds;
  }
  return runs;
}

}  // namespace frond
