#include "kernels/derive/fused_rewrite_plan.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <ranges>

namespace frond {
namespace {

constexpr Generation unreachable_generation = std::numeric_limits<Generation>::max();
std::uint64_t compute_text_size(const GrowthMatrix& growth, const Symbols& entries) {
  std::uint64_t size = 0;
  for (const Symbol entry : entries) size = saturating_add(size, count_symbols(growth.get_rows()[entry]));
  return size;
}

std::size_t get_output_alphabet_size(const SuccessorsBySymbol& step) {
  const bool is_text_encoding =
      std::ranges::any_of(std::views::join(step), [&](Symbol symbol) { return symbol >= step.size(); });
  return is_text_encoding ? byte_value_count : step.size();
}

}  // namespace

FusedRewritePlan::FusedRewritePlan(const Grammar& grammar, Generation last_generation, bool fuse)
    : productions_(collect_successors(grammar.productions, grammar.alphabet.size())),
      last_generation_(last_generation),
      fuse_(fuse),
      first_generation_(productions_.size(), unreachable_generation) {
  const auto record_occurrence = [&](Symbol symbol, Generation generation) {
    if (first_generation_[symbol] != unreachable_generation) return;
    first_generation_[symbol] = generation;
    by_first_generation_.push_back(symbol);
  };
  for (const Symbol symbol : grammar.axiom) record_occurrence(symbol, 0);
  for (std::size_t code = 0; code < productions_.size(); ++code) {
    const auto symbol = static_cast<Symbol>(code);
    if (productions_[symbol] == Symbols{symbol}) record_occurrence(symbol, 0);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
  for (std::size_t index = 0; index < by_first_generation_.size(); ++index) {
    const Symbol parent = by_first_generation_[index];
    for (const Symbol child : productions_[parent]) record_occurrence(child, first_generation_[parent] + 1);
  }
}

// A symbol that first occurs late has few generations left. An entry for more could be far larger than the
// word.
Symbols FusedRewritePlan::find_symbols_needed_for(Generation generations) const {
  Symbols needed;
  std::ranges::copy_if(by_first_generation_, std::back_inserter(needed), [&](Symbol symbol) {
    return first_generation_[symbol] + generations <= last_generation_;
  });
  return needed;
}

FusedRewritePlan::TextId FusedRewritePlan::add_host_text(std::span<const Symbols> rows,
                                                         const Symbols& entries, std::size_t alphabet_size) {
  const std::uint64_t start = host_text_.size();
  for (const Symbol entry : entries)
    host_text_.insert(host_text_.end(), rows[entry].begin(), rows[entry].end());
  texts_.push_back(
      {GrowthMatrix(rows, alphabet_size), entries, host_text_.size() - start, std::nullopt, start});
  return texts_.size() - 1;
}

// `entries` must be a prefix of the input's entries.
FusedRewritePlan::TextId FusedRewritePlan::add_pass(TextId input, TextId table, const Symbols& entries) {
  GrowthMatrix growth = texts_[input].growth.compose_with(texts_[table].growth);
  const std::uint64_t size = compute_text_size(growth, entries);
  texts_.push_back({std::move(growth), entries, size,
                    Pass{input, table, compute_text_size(texts_[input].growth, entries)}, 0});
  return texts_.size() - 1;
}

FusedRewritePlan::TextId FusedRewritePlan::get_or_add_table(Generation generations) {
  if (const auto cached = tables_.find(generations); cached != tables_.end()) return cached->second;
  const Symbols entries = find_symbols_needed_for(generations);
  if (generations <= 1) {
    const SuccessorsBySymbol rows =
        generations == 0 ? collect_successors({}, productions_.size()) : productions_;
    return tables_[generations] = add_host_text(rows, entries, productions_.size());
  }
  // The shorter text is the input, which then usually fits in one tile.
  const Generation first = generations % 2 == 0 ? generations / 2 : 1;
  const TextId input = get_or_add_table(first);
  return tables_[generations] = add_pass(input, get_or_add_table(generations - first), entries);
}

void FusedRewritePlan::add_word(const Symbols& start, Generation generations,
                                std::span<const SuccessorsBySymbol> final_steps) {
  TextId word = add_host_text(std::span(&start, 1), {0}, productions_.size());
  const Generation last_stride = fuse_ ? generations - generations / 2 : 0;
  const Generation stride = fuse_ ? generations / 2 : 1;
  for (Generation done = last_stride; done < generations; done += stride)
    word = add_pass(word, get_or_add_table(stride));

  outputs_.push_back(add_pass(word, get_or_add_table(last_stride, final_steps)));
}

FusedRewritePlan::TextId FusedRewritePlan::get_or_add_table(const SuccessorsBySymbol& step) {
  Symbols all(step.size());
  std::iota(all.begin(), all.end(), Symbol{0});
  return add_host_text(step, all, get_output_alphabet_size(step));
}

// The final steps are applied to the short table, not to the long word.
FusedRewritePlan::TextId FusedRewritePlan::get_or_add_table(Generation generations,
                                                            std::span<const SuccessorsBySymbol> final_steps) {
  TextId table = get_or_add_table(generations);
  for (const SuccessorsBySymbol& step : final_steps) table = add_pass(table, get_or_add_table(step));
  return table;
}

std::size_t FusedRewritePlan::add_table(Generation generations,
                                        std::span<const SuccessorsBySymbol> final_steps) {
  outputs_.push_back(get_or_add_table(generations, final_steps));
  return outputs_.size() - 1;
}

std::size_t FusedRewritePlan::add_step(const SuccessorsBySymbol& step) {
  outputs_.push_back(get_or_add_table(step));
  return outputs_.size() - 1;
}

MemoryEstimate FusedRewritePlan::estimate_memory() const {
  MemoryEstimate estimate;
  for (const Text& text : texts_) estimate.add_buffer(text.size, sizeof(Symbol));
  return estimate;
}

std::uint64_t FusedRewritePlan::get_text_offset(TextId id) const {
  return texts_[id].pass
             ? 0
             : texts_.size() * productions_.size() * sizeof(layout::SuccessorRange) + texts_[id].host_offset;
}

std::vector<layout::SuccessorRange> FusedRewritePlan::locate_entries() const {
  std::vector<layout::SuccessorRange> ranges(texts_.size() * productions_.size());
  for (TextId id = 0; id < texts_.size() && !productions_.empty(); ++id) {
    std::uint64_t start = get_text_offset(id);
    for (const Symbol entry : texts_[id].entries) {
      const std::uint64_t length = count_symbols(texts_[id].growth.get_rows()[entry]);
      ranges[id * productions_.size() + entry] = {start, length};
      start += length;
    }
  }
  return ranges;
}

std::vector<FusedRewritePlan::Output> FusedRewritePlan::run(DeviceContext& device) const {
  const std::vector<layout::SuccessorRange> ranges = locate_entries();
  // One upload for the ranges and the host text takes half as long as two.
  std::vector<layout::SuccessorRange> upload_data = ranges;
  upload_data.resize(ranges.size() + divide_up(host_text_.size(), sizeof(layout::SuccessorRange)));
  std::ranges::copy(std::as_bytes(std::span(host_text_)),
                    std::as_writable_bytes(std::span(upload_data).subspan(ranges.size())).begin());
  const Buffer<layout::SuccessorRange> tables = device.upload(upload_data);
  std::vector<Buffer<Symbol>> buffers(texts_.size(), tables.as<Symbol>());
  const auto get_table = [&](TextId id) {
    const auto entries = std::span(ranges).subspan(id * productions_.size(), productions_.size());
    return SuccessorTable{
        tables, id * productions_.size(),
        entries.empty() ? 0 : std::ranges::max(entries, {}, &layout::SuccessorRange::length).length};
  };
  for (TextId id = 0; id < texts_.size(); ++id) {
    const std::optional<Pass>& pass = texts_[id].pass;
    if (!pass) continue;
    Rewrite rewrite(device, {buffers[pass->input], get_text_offset(pass->input), pass->input_size},
                    get_table(pass->table));
    // Most inputs are one tile, which needs one launch instead of three. When profiling, the last pass runs
    // all stages so that each has a time.
    if (!rewrite.is_one_tile() || (device.is_profiling() && id == outputs_.back())) {
      rewrite.count_and_scan();
    }
    buffers[id] = rewrite.scatter(buffers[pass->table], texts_[id].size);
  }
  std::vector<Output> outputs;
  outputs.reserve(outputs_.size());
  for (const TextId id : outputs_) outputs.push_back({buffers[id], get_table(id)});
  return outputs;
}

}  // namespace frond
