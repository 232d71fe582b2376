#include "kernels/derive/derivation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "kernels/derive/host_rewriter.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

// The size of the sample that represents a pending slice when the word's size is estimated.
constexpr std::uint64_t max_sample_size = 1 << 14;
// The first estimate follows about a second of streamed passes, and another each time that work has
// quadrupled. A pass takes at least as long as writing `min_pass_work` symbols.
constexpr std::uint64_t min_first_estimate_work = 1 << 26;
constexpr std::uint64_t first_estimate_slices = 32;
constexpr std::uint64_t min_pass_work = 1 << 16;
// An estimate is unbiased, so it is k times too large with a probability below 1/k. This many must agree.
constexpr int estimate_count = 3;

// A pass over a whole word may exceed the symbol limit by this factor, since a later pass may shorten the
// word.
constexpr std::uint64_t max_pass_overshoot = 4;

// A slice that waits for a pass, or is partly through it.
struct PendingSlice {
  PassIndex pass;
  Word word;
  bool is_last = false;
  double work_fraction = 0;      // of the whole derivation, if all symbols grew alike
  std::uint64_t held_bytes = 0;  // including the slices below it on the stack
  // In input symbols or, once `rewrite` has counted the slice for a table, in output symbols.
  std::uint64_t size = 0;
  std::uint64_t consumed_count = 0;
  std::optional<Rewrite> rewrite{};
};

}  // namespace

// One run of a plan: a depth-first traversal, with a stack of pending slices.
class Derivation::Execution {
 public:
  Execution(Derivation& derivation, const DerivationOptions& options, const WordSliceCallback& on_slice,
            const HostWordCallback& on_host_word, TileTrace* trace)
      : derivation_(derivation),
        device_(derivation.device_),
        grammar_(derivation.grammar_),
        options_(options),
        on_slice_(on_slice),
        on_host_word_(on_host_word),
        trace_(trace) {}

  std::uint64_t run() {
    start();
    while (!pending_.empty()) {
      if (pending_.back().pass.step == plan_.count_steps()) {
        emit_slice();
        continue;
      }
      device_.report_progress({"growing", is_split_ ? std::optional(finished_fraction_) : std::nullopt});
      const DerivationStep step = plan_.get_step(pending_.back().pass.step);
      if (step.kind == StepKind::fused_table) {
        apply_table(step);
      } else if (has_shrunk(step)) {
        const PendingSlice slice = pop_slice();
        run_on_host(slice.pass, download_word(device_, slice.word));
      } else {
        apply_productions(step);
      }
      if (streamed_work_ >= next_estimate_work_) check_estimated_size();
    }
    if (!plan_.fused) return derived_count_;
    // Fused tables skip the word before interpretation.
    const bool is_rewritten =
        options_.is_text || (options_.is_interpreted && !grammar_.interpretation.empty());
    return is_rewritten ? predict_size(grammar_, options_.generation).symbol_count : emitted_count_;
  }

 private:
  void start() {
    const auto& checkpoint = derivation_.checkpoint_;
    if (!is_d0l(grammar_) && device_.get_max_host_steps() != 0 && trace_ == nullptr) {
      plan_ = plan_production_steps(grammar_, options_, first_generation_);
      uses_host_ = true;
    } else {
      plan_device_passes();
    }
    if (plan_.fused) {
      tables_ = plan_.fused->run(device_);
      derivation_.pass_counts_.device += plan_.fused->count_passes();
      push_slice({}, {plan_.final_steps.empty() ? tables_.front().text : device_.upload(grammar_.axiom)},
                 true, 1);
    } else if (const Word* word = std::get_if<Word>(&checkpoint)) {
      plan_device_passes();
      handed_over_size_ = uses_host_ ? word->size() : 0;
      push_slice({}, *word, true, 1);
    } else {
      const HostWord* host_word = std::get_if<HostWord>(&checkpoint);
      run_on_host({}, host_word != nullptr ? *host_word : evaluate_axiom(grammar_));
    }
  }

  void plan_device_passes() {
    if (std::exchange(has_device_plan_, true)) return;
    plan_ = plan_derivation(grammar_, options_, device_.get_info(), device_.get_launch_config(),
                            first_generation_);
    next_estimate_work_ =
        std::max(min_first_estimate_work, saturating_multiply(first_estimate_slices, plan_.slice_symbols));
  }

  // Runs passes from `pass` on until one is too long, and then hands the word over to the device.
  void run_on_host(PassIndex pass, HostWord first_word) {
    HostRewriter rewriter(std::move(first_word));
    while (uses_host_) {
      const bool is_derived = pass == PassIndex{plan_.count_generation_steps(), 0};
      const std::uint64_t size = rewriter.get_size();
      if (is_derived && options_.is_incremental) save_checkpoint(rewriter.get_word());
      if (pass.step == plan_.count_steps()) {
        if (!on_host_word_) break;
        if (is_derived) derived_count_ = size;
        count_emitted_symbols(size);
        return on_host_word_(rewriter.get_word());
      }
      device_.report_progress({"growing", std::nullopt});
      const DerivationStep step = plan_.get_step(pass.step);
      const std::optional<HostRewriter::PassResult> result = rewriter.apply_pass(
          get_production_table(step.kind), step, pass.level, derivation_.host_budget_.get_limits());
      if (!result && device_.is_open()) break;
      if (!result) {
        plan_device_passes();  // opens the device, whose limits then apply
        continue;
      }
      ++derivation_.pass_counts_.host;
      if (is_derived) derived_count_ = size;
      pass = plan_.get_next_pass(pass, result->is_fixed_point);
      derivation_.host_budget_.add_pass(result->step_count);
    }
    plan_device_passes();
    if (uses_host_) handed_over_size_ = rewriter.get_size();
    if (pass.step < plan_.count_steps() && plan_.get_step(pass.step).follows_ancestors)
      ancestors_ = upload_word(device_, rewriter.get_ancestors());
    push_slice(pass, upload_word(device_, rewriter.take_word()), true, 1);
  }

  // Whether the word is so much shorter than at its hand-over that the host should try again.
  [[nodiscard]] bool has_shrunk(const DerivationStep& step) const {
    return !is_split_ && step.kind == StepKind::productions &&
           pending_.back().size <
               std::min(handed_over_size_, derivation_.host_budget_.get_limits().max_steps) / 4;
  }

  template <class AnyWord>
  void save_checkpoint(const AnyWord& word) {
    if (status_) status_->check_arguments();
    derivation_.checkpoint_ = word;
    derivation_.checkpoint_generation_ = options_.generation;
  }

  void push_slice(PassIndex pass, Word word, bool is_last, double work_fraction) {
    if (!plan_.fused && pass == PassIndex{plan_.count_generation_steps(), 0}) {
      // A word that the host has just saved stays there.
      const bool is_saved =
          uses_host_ && !status_ && std::holds_alternative<HostWord>(derivation_.checkpoint_);
      if (options_.is_incremental && is_last && derived_count_ == 0 && !is_saved) save_checkpoint(word);
      derived_count_ += word.size();
    }
    if (word.size() == 0 && !is_last) {
      finished_fraction_ += work_fraction;
      return;
    }
    const std::uint64_t size = word.size();
    const std::uint64_t held_bytes =
        size + word.parameters.as_bytes().size() + (pending_.empty() ? 0 : pending_.back().held_bytes);
    if (pending_.size() > 1) require_pending_memory(held_bytes);
    pending_.push_back({pass, std::move(word), is_last, work_fraction, held_bytes, size});
  }

  // One slice is pending for each doubling of the word, so this limit is far beyond any word that can be
  // finished.
  void require_pending_memory(std::uint64_t held_bytes) const {
    const std::uint64_t max_bytes =
        std::min(device_.get_info().memory_bytes / 2,
                 std::max(std::uint64_t{1} << 29, 128 * device_.get_launch_config().slice_symbols));
    if (held_bytes <= max_bytes) return;
    throw TooLargeError(fmt::format(
        "generation {} is too large: its pending slices need {} of device memory; the limit is {}",
        options_.generation, format_bytes(held_bytes), format_bytes(max_bytes)));
  }

  // Consumes the next `count` of the top slice, which produced `output` for `next_pass`.
  void advance_top_slice(std::uint64_t count, PassIndex next_pass, Word output) {
    PendingSlice& top = pending_.back();
    const std::uint64_t remaining = top.size - top.consumed_count;
    const bool is_last = top.is_last && count == remaining;
    if (is_last) ++derivation_.pass_counts_.device;
    double work_fraction = top.work_fraction;
    if (count == remaining) {
      pending_.pop_back();
    } else {
      is_split_ = true;
      work_fraction *= static_cast<double>(count) / static_cast<double>(remaining);
      top.work_fraction -= work_fraction;
      top.consumed_count += count;
    }
    push_slice(next_pass, std::move(output), is_last, work_fraction);
  }

  PendingSlice pop_slice() {
    if (status_) status_->check_arguments();
    PendingSlice slice = std::move(pending_.back());
    pending_.pop_back();
    return slice;
  }

  void count_emitted_symbols(std::uint64_t count) {
    emitted_count_ += count;
    if (plan_.fused || std::max(emitted_count_, derived_count_) <= options_.max_symbols) return;
    require_symbol_limit(grammar_, options_);  // has a more detailed message
    throw_symbol_limit_error(options_.generation, options_.max_symbols);
  }

  void emit_slice() {
    const PendingSlice slice = pop_slice();
    count_emitted_symbols(slice.size);
    split_word(device_, slice.word, plan_.max_output_symbols, [&](const Word& part, bool is_last) {
      if (part.size() < slice.size) device_.report_progress({"drawing", finished_fraction_});
      on_slice_(part, is_last && slice.is_last);
      finished_fraction_ += slice.work_fraction * static_cast<double>(part.size()) /
                            static_cast<double>(std::max<std::uint64_t>(slice.size, 1));
    });
  }

  // Scatters the next window of the top slice's successors.
  void apply_table(const DerivationStep& step) {
    PendingSlice& top = pending_.back();
    auto [text, table] = tables_[step.table_index];
    if (!top.rewrite) {
      table.max_length = no_limit;  // selects the scatter that can write a window
      top.rewrite.emplace(device_, KeyRange(top.word.symbols), table).count_and_scan();
      top.size = top.rewrite->read_total();
    }
    const std::uint64_t count = get_even_part_size(top.size - top.consumed_count, plan_.slice_symbols);
    advance_top_slice(count, {top.pass.step + 1, 0},
                      {top.rewrite->scatter(text, top.size, {top.consumed_count, count})});
  }

  const PackedProductionTable& get_production_table(StepKind kind) {
    const std::array<std::span<const Production>, 4> productions{
        grammar_.productions, grammar_.decomposition, {}, grammar_.interpretation};
    const Cuts cuts = kind == StepKind::productions || kind == StepKind::cut ? Cuts::erased : Cuts::ignored;
    return derivation_.production_tables_
        .try_emplace(kind, grammar_, productions.at(static_cast<std::size_t>(kind)), cuts)
        .first->second;
  }

  ProductionSet& get_production_set(const DerivationStep& step) {
    return derivation_.production_sets_.try_emplace(step.kind, device_, get_production_table(step.kind))
        .first->second;
  }

  void apply_productions(const DerivationStep& step) {
    const PassIndex pass = pending_.back().pass;
    if (!status_) status_.emplace(device_);
    const ProductionSet::PassOptions pass_options{.detects_fixed_point = pass.level + 1 < step.depth,
                                                  .tracks_ancestors = step.tracks_ancestors()};
    if (plan_.slice_symbols == no_limit) {
      apply_to_whole_word(step, pass, pass_options);
    } else {
      apply_to_next_part(step, pass, pass_options);
    }
  }

  void apply_to_whole_word(const DerivationStep& step, PassIndex pass,
                           ProductionSet::PassOptions pass_options) {
    const Word& word = pending_.back().word;
    ProductionSet& set = get_production_set(step);
    const PassId pass_id = step.get_pass_id(pass.level);
    if (pass.level == 0 && step.starts_ancestry) ancestors_ = word;
    if (ancestors_ && step.follows_ancestors)
      ancestor_index_ = set.build_context_index(*std::exchange(ancestors_, std::nullopt), pass_id.generation);
    pass_options.max_symbols = saturating_multiply(options_.max_symbols, max_pass_overshoot);
    if (step.follows_ancestors) pass_options.context = &ancestor_index_;
    if (step.kind == StepKind::productions) pass_options.trace = trace_;

    SliceCarry carry;
    ProductionSet::PassResult result = set.apply_to_slice(word, pass_id, carry, *status_, pass_options);
    const PassIndex next_pass = plan_.get_next_pass(pass, result.is_fixed_point);
    const bool ends_generation = next_pass.level == 0 && step.kind == plan_.generation_steps.back().kind;
    if (!result.word || (ends_generation && result.size > options_.max_symbols))
      throw_symbol_limit_error(pass_id.generation, options_.max_symbols);
    if (step.follows_ancestors && next_pass.level == 0) {
      result.word->ancestor_indices = {};
      ancestor_index_ = {};
    }
    advance_top_slice(word.size(), next_pass, std::move(*result.word));
  }

  // Rewrites as much of the top slice as should fill one slice, at the step's last growth factor. If that
  // overshoots, it only updates the factor.
  void apply_to_next_part(const DerivationStep& step, PassIndex pass,
                          ProductionSet::PassOptions pass_options) {
    const PendingSlice& top = pending_.back();
    const std::uint64_t remaining = top.size - top.consumed_count;
    double& growth_factor = growth_factors_.try_emplace(step.kind, 1).first->second;
    const std::uint64_t count = get_even_part_size(
        remaining,
        static_cast<std::uint64_t>(std::max(static_cast<double>(plan_.slice_symbols) / growth_factor, 1.0)));
    pass_options.is_last = top.is_last && count == remaining;
    if (count > 1) pass_options.max_symbols = 2 * plan_.slice_symbols;
    // A pass that gets its whole word at once needs no entry in `carries_`.
    SliceCarry local_carry;
    SliceCarry& carry = pass_options.is_last && !carries_.contains(pass) ? local_carry : carries_[pass];
    ProductionSet::PassResult result =
        get_production_set(step).apply_to_slice(get_subword(device_, top.word, top.consumed_count, count),
                                                step.get_pass_id(pass.level), carry, *status_, pass_options);
    if (count > 0)
      growth_factor = std::max(static_cast<double>(result.size) / static_cast<double>(count), 1.0);
    if (!result.word) return;

    if (!carries_.empty()) streamed_work_ += std::max({count, result.size, min_pass_work});
    // The levels after a fixed point still count the slice, since later slices' random numbers depend on
    // position.
    for (PassIndex skipped{pass.step, pass.level + 1};
         result.is_fixed_point && !pass_options.is_last && skipped.level < step.depth; ++skipped.level)
      carries_[skipped].position += result.size;
    advance_top_slice(count, plan_.get_next_pass(pass, result.is_fixed_point), std::move(*result.word));
  }

  // The largest size that the rest of `slice` reaches in its remaining passes, or a size beyond
  // max_streamed_symbols. A random sample represents the word, and is resampled whenever it exceeds
  // max_sample_size.
  double estimate_peak_size(const PendingSlice& slice, std::uint64_t& pass_budget) {
    Word word = get_subword(device_, slice.word, slice.consumed_count, slice.size);
    double symbol_weight = 1;
    const auto resample = [&](std::uint64_t size) {
      const std::uint64_t period = std::min(divide_up(2 * size, max_sample_size), word.size());
      word = sample_word(device_, word, period, sample_random_() % period);
      symbol_weight *= static_cast<double>(period);
    };
    if (word.size() > max_sample_size) resample(word.size());
    double peak_size = 0;
    for (PassIndex pass = slice.pass; pass.step < plan_.count_steps() && word.size() > 0 &&
                                      peak_size <= max_streamed_symbols && pass_budget > 0;
         --pass_budget) {
      const DerivationStep step = plan_.get_step(pass.step);
      const ProductionSet::PassResult result = get_production_set(step).apply_to_sample(
          word, step.get_pass_id(pass.level), *status_,
          {.detects_fixed_point = pass.level + 1 < step.depth,
           .max_symbols = word.size() > 1 ? max_sample_size : no_limit});
      peak_size = std::max(peak_size, symbol_weight * static_cast<double>(result.size));
      if (result.word) {
        word = *result.word;
        pass = plan_.get_next_pass(pass, result.is_fixed_point);
      } else {
        resample(result.size);
      }
    }
    return peak_size;
  }

  // Without this, a word beyond the limit would be refused only after days of deriving its first symbols.
  void check_estimated_size() {
    next_estimate_work_ = 4 * streamed_work_;
    for (int estimate = 0; estimate < estimate_count; ++estimate) {
      std::uint64_t pass_budget =
          std::max<std::uint64_t>(4 * streamed_work_ / std::max(plan_.slice_symbols, min_pass_work), 1024);
      auto size = static_cast<double>(derived_count_);
      for (auto slice = pending_.begin(); slice != pending_.end() && size <= max_streamed_symbols; ++slice)
        size += estimate_peak_size(*slice, pass_budget);
      if (size <= max_streamed_symbols) return;
    }
    throw TooLargeError(
        fmt::format("generation {} is too large: samples of the word grow past the limit of {} symbols, so "
                    "it could never finish",
                    options_.generation, format_count(max_streamed_symbols)));
  }

  Derivation& derivation_;
  DeviceContext& device_;
  const Grammar& grammar_;
  const DerivationOptions& options_;
  const WordSliceCallback& on_slice_;
  const HostWordCallback& on_host_word_;
  TileTrace* trace_;
  Generation first_generation_ = derivation_.checkpoint_generation_;
  DerivationPlan plan_;
  bool has_device_plan_ = false;
  bool uses_host_ = false;
  std::uint64_t handed_over_size_ = 0;
  std::optional<PassStatus> status_;  // from the first pass of productions on the device
  std::vector<FusedRewritePlan::Output> tables_;
  std::vector<PendingSlice> pending_;
  std::map<PassIndex, SliceCarry> carries_;
  std::map<StepKind, double> growth_factors_;  // output symbols per input symbol, in the last pass
  std::optional<Word> ancestors_;              // until it is indexed
  ProductionSet::ContextIndex ancestor_index_;
  bool is_split_ = false;
  double finished_fraction_ = 0;
  std::uint64_t derived_count_ = 0;  // symbols before interpretation
  std::uint64_t emitted_count_ = 0;
  std::uint64_t streamed_work_ = 0;
  std::uint64_t next_estimate_work_ = no_limit;
  // NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): a run must be repeatable.
  std::minstd_rand sample_random_;
};

std::uint64_t Derivation::stream_word(const DerivationOptions& options, const WordSliceCallback& on_slice,
                                      TileTrace* trace) {
  return stream_word(options, on_slice, {}, trace);
}

std::uint64_t Derivation::stream_word(const DerivationOptions& options, const WordSliceCallback& on_slice,
                                      const HostWordCallback& on_host_word, TileTrace* trace) {
  if (options.generation < checkpoint_generation_) {
    checkpoint_ = {};
    checkpoint_generation_ = 0;
  }
  return Execution(*this, options, on_slice, on_host_word, trace).run();
}

Word Derivation::derive_word(DerivationOptions options, TileTrace* trace) {
  options.slice_symbols = no_limit;
  Word word;
  stream_word(
      options, [&](const Word& slice, bool /*is_last*/) { word = slice; }, trace);
  return word;
}

}  // namespace frond
