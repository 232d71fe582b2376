#include "kernels/derive/selection/production_set.hpp"

#include <algorithm>
#include <utility>

#include "kernels/derive/selection/random.h"
#include "kernels/roles/symbol_roles.hpp"
#include "kernels/runtime/programs.hpp"

namespace frond {
namespace {

constexpr std::uint32_t max_scanned_tail_size = 15;  // overlaps.cl stores counts in four bits

Program make_pass_program(std::string name, const PackedProductionTable& table, bool has_batches,
                          std::initializer_list<std::string_view> kernel_files) {
  std::vector<std::string_view> files{"random.h", "batch.h",     "expression.h",
                                      "match.h",  "selection.h", "pass_arguments.cl"};
  files.insert(files.end(), kernel_files);
  return make_program(std::move(name), files,
                      {{"CONTEXTS", table.traits.has_contexts() || table.traits.has_multi_symbol_predecessor},
                       {"EXPRESSIONS", table.traits.has_expressions || table.stride > 0},
                       {"BATCHES", has_batches}});
}

std::vector<std::uint8_t> make_acting_roles() {
  std::vector<std::uint8_t> roles(max_alphabet_size, layout::role_acts);
  return roles;
}

template <class T>
Buffer<T> upload_if_any(DeviceContext& device, const std::vector<T>& values) {
  return values.empty() ? Buffer<T>() : device.upload(values);
}

}  // namespace

ProductionSet::ProductionSet(DeviceContext& device, const PackedProductionTable& table)
    : device_(device),
      table_(table),
      program_(device.get_launch_config().group_size == 1
                   ? make_pass_program("rules", table, true, {"serial_pass.h", "serial_pass.cl"})
                   : make_pass_program("rules", table, false, {"select.cl", "scatter_modules.cl"})),
      expensive_program_(
          make_pass_program("expensive rules", table, false, {"count.cl", "expensive_productions.cl"})),
      symbol_infos_(device.upload(table.symbol_infos)),
      productions_(device.upload(table.productions)),
      patterns_(device.upload(table.patterns)),
      code_(device.upload(table.code)),
      successors_(device.upload(table.successors)),
      text_(device.upload(table.text)),
      context_roles_(upload_if_any(device, table.context_roles)),
      bracketless_roles_(upload_if_any(device, table.bracketless_roles)),
      cut_roles_(upload_if_any(device, table.cut_roles)) {
  if (!context_roles_.empty() || !cut_roles_.empty()) bracket_check_ = get_bracket_check(table.grammar);
  plan_expensive_productions();
}

ProductionSet::PassResult ProductionSet::apply_to_sample(const Word& sample, PassId pass_id,
                                                         PassStatus& status, PassOptions options) {
  SliceCarry carry;
  // Every symbol could close a branch that opened outside the sample.
  if (!cut_roles_.empty())
    carry.cuts = {device_.allocate_zeros<std::uint32_t>(sample.size() + 1).as_bytes(), sample.size()};
  return apply_to_slice(sample, pass_id, carry, status, options);
}

ProductionSet::PassResult ProductionSet::apply_to_slice(const Word& slice, PassId pass_id, SliceCarry& carry,
                                                        PassStatus& status, PassOptions options) {
  // The next level may hold pending symbols of an earlier slice, which these could complete.
  if (table_.traits.selection_uses_random ||
      (table_.max_tail_size > 0 && (carry.position > 0 || carry.pending.size() > 0 || !options.is_last)))
    options.detects_fixed_point = false;
  const Word word = concatenate_words(device_, {carry.pending, slice});
  const ContextIndex context =
      options.context != nullptr ? *options.context : build_context_index(word, pass_id.generation);
  PassBindings bindings{
      table_.make_uniforms(pass_id, word.size(), context.word.size(), !word.ancestor_indices.empty()), word,
      context, status.get_buffer()};
  bindings.uniforms.random_key = layout::advance_key(bindings.uniforms.random_key, carry.position);
  if (!options.is_last)
    bindings.uniforms.choice_count -= std::min<std::uint64_t>(table_.max_tail_size, word.size());

  auto choices = device_.allocate<std::uint16_t>(word.size());
  Rewrite rewrite = make_rewrite(choices);
  if (production_range_ends_.empty()) {
    rewrite.count_with(get_tile_kernel("select_and_count", Stage::count, rewrite),
                       get_kernel_arguments(bindings));
  } else {
    select_in_ranges(bindings, choices);
  }
  auto [size, change] = status.read_selection(table_, pass_id.generation);
  choices = resolve_overlaps(bindings, choices);
  BracketCarry cuts = carry.cuts;
  cuts.has_next_slice = !options.is_last;
  erase_cuts(bindings, choices, cuts);

  PassResult result{word.size(), word,
                    options.detects_fixed_point && (change & layout::change_recursive) == 0};
  if (change != 0 || !cut_roles_.empty() || choices.size() < word.size() || options.trace != nullptr) {
    const bool is_counted = production_range_ends_.empty() && table_.max_tail_size == 0 && cut_roles_.empty();
    if (!is_counted) (rewrite = make_rewrite(choices)).count();
    if (options.trace != nullptr) options.trace->counts = device_.read_all(rewrite.get_tile_offsets());
    rewrite.scan();
    if (!is_counted) size = rewrite.read_total();
    if (size > options.max_symbols) return {size};
    result.size = size;
    result.word = scatter(bindings, choices, rewrite, size, options);
    if (table_.stride > 0) status.defer_argument_check();
  }
  if (!options.is_last)
    carry = {carry.position + choices.size(), get_subword(device_, word, choices.size(), word.size()), cuts};
  return result;
}

Arguments ProductionSet::get_kernel_arguments(const PassBindings& bindings) const {
  const auto& [context, previous, links] = bindings.context;
  return concatenate({bindings.uniforms, bindings.word.symbols, bindings.word.parameters, symbol_infos_,
                      productions_, patterns_, code_, successors_, text_},
                     {context.symbols, context.parameters, bindings.word.ancestor_indices, previous,
                      links.previous, links.next, links.adjacent, links.ends, bindings.status});
}

Rewrite ProductionSet::make_rewrite(const Buffer<std::uint16_t>& choices) const {
  const LaunchConfig& launch_config = device_.get_launch_config();
  // scatter_modules accepts successors of any length.
  const bool uses_scatter_modules = table_.stride > 0 && argument_starts_.empty();
  // Expensive productions get smaller tiles, down to one that still fills a few batches or vectors.
  const std::uint32_t max_run_length =
      std::max({launch_config.max_run_length / table_.relative_cost, 256 / launch_config.group_size, 4U});
  return {device_,
          KeyRange(choices),
          {successors_, 0, uses_scatter_modules ? 0 : table_.max_successor_length},
          max_run_length};
}

Kernel ProductionSet::get_tile_kernel(const char* name, Stage stage, const Rewrite& rewrite) const {
  const std::uint64_t tile_cost = std::uint64_t{table_.relative_cost} * rewrite.get_run_length();
  return {program_, name, stage,
          static_cast<std::uint32_t>(divide_up(tile_cost, device_.get_launch_config().max_run_length))};
}

ProductionSet::ContextIndex ProductionSet::build_context_index(const Word& word, Generation generation) {
  require_pass_memory(word, 0, generation);
  if (context_roles_.empty()) return {word, {}, {}};
  const auto link = [&](const Buffer<std::uint8_t>& roles, LinkRequest request) {
    return link_symbols(device_, word.symbols, roles, request, bracket_check_, Stage::count);
  };
  if (!bracketless_roles_.empty())
    return {word, link(context_roles_, {.previous = true}).previous,
            link(bracketless_roles_, table_.link_request)};
  const Links links = link(context_roles_, table_.link_request);
  return {word, links.previous, links};
}

Buffer<std::uint16_t> ProductionSet::resolve_overlaps(const PassBindings& bindings,
                                                      Buffer<std::uint16_t> choices) {
  const std::uint32_t erase_key = bindings.uniforms.alphabet_size;
  if (table_.max_tail_size > max_scanned_tail_size) {
    choices = resolve_long_overlaps(choices, erase_key);
  } else if (table_.max_tail_size > 0) {
    static const Program overlaps =
        make_program("overlaps", {"overlaps.cl", "output_staging.cl", "bracket_scan.cl"});
    scan_brackets(device_, bindings.word.symbols,
                  {overlaps,
                   sizeof(std::uint64_t),
                   Stage::count,
                   device_.get_constant_buffer("acting roles", make_acting_roles),
                   {productions_, choices, erase_key}},
                  BracketCheck::unnecessary);
  }
  // A predecessor that starts before choice_count also consumes its tail.
  std::vector<std::uint16_t> rest(choices.size() - bindings.uniforms.choice_count);
  device_.read(choices, bindings.uniforms.choice_count, std::span(rest));
  return choices.first(bindings.uniforms.choice_count +
                       static_cast<std::uint64_t>(std::ranges::count(rest, erase_key)));
}

Buffer<std::uint16_t> ProductionSet::resolve_long_overlaps(const Buffer<std::uint16_t>& choices,
                                                           std::uint32_t erase_key) {
  static const Program program = make_program("long_overlaps", {"long_overlaps.cl"});
  auto resolved = device_.allocate<std::uint16_t>(choices.size());
  Buffer<layout::OverlapChain> chains;
  for (std::uint64_t count = choices.size(); count > 0;) {
    const auto rest = device_.allocate<layout::OverlapChain>(choices.size() / layout::max_chain_steps + 1);
    const auto rest_count = device_.allocate_zeros<std::uint32_t>(1);
    device_.launch_items(
        {program, "resolve_long_overlaps", Stage::count}, count,
        {productions_, choices, count, erase_key, table_.max_tail_size, chains, resolved, rest, rest_count});
    count = device_.read_one(rest_count, 0);
    chains = rest;
  }
  return resolved;
}

void ProductionSet::erase_cuts(const PassBindings& bindings, const Buffer<std::uint16_t>& choices,
                               BracketCarry& carry) {
  if (cut_roles_.empty()) return;
  static const Program cut = make_program("cut", {"cut.cl", "output_staging.cl", "bracket_scan.cl"});
  scan_brackets(
      device_, bindings.word.symbols.first(choices.size()),
      {cut, sizeof(std::uint32_t), Stage::count, cut_roles_, {choices, bindings.uniforms.alphabet_size}},
      bracket_check_, &carry);
}

Word ProductionSet::scatter(const PassBindings& bindings, const Buffer<std::uint16_t>& choices,
                            Rewrite& rewrite, std::uint64_t size, const PassOptions& options) {
  require_pass_memory(bindings.word, size, bindings.uniforms.generation);
  Word next{.symbols = {}, .stride = table_.stride};
  if (next.stride > 0) next.parameters = device_.allocate<float>(size * next.stride);
  if (options.tracks_ancestors) {
    require_linkable(bindings.word.size());
    next.ancestor_indices = device_.allocate<std::uint32_t>(size);
  }
  if (next.stride > 0 && argument_starts_.empty()) {
    next.symbols = device_.allocate<Symbol>(size);
    rewrite.launch_by_tile(get_tile_kernel("scatter_modules", Stage::scatter, rewrite),
                           concatenate({next.symbols, next.parameters}, get_kernel_arguments(bindings)));
  } else {
    next.symbols = rewrite.scatter(text_, size);
  }
  if (!argument_starts_.empty() && (next.stride > 0 || options.tracks_ancestors)) {
    scatter_by_output(bindings, choices, rewrite, next);
  } else if (options.tracks_ancestors) {
    static const Program ancestors = make_program("ancestors", {"count.cl", "scatter_ancestors.cl"});
    rewrite.launch_by_tile({ancestors, "scatter_ancestor_indices", Stage::scatter},
                           {bindings.word.ancestor_indices, next.ancestor_indices});
  }
  if (options.trace != nullptr) {
    options.trace->offsets = device_.read_all(rewrite.get_tile_offsets());
    options.trace->output = next;
  }
  return next;
}

void ProductionSet::require_pass_memory(const Word& word, std::uint64_t next_size,
                                        Generation generation) const {
  MemoryEstimate estimate = estimate_pass_memory(word.size(), next_size, table_.stride);
  if (!context_roles_.empty())
    estimate.add_arrays(word.size(), table_.link_request.get_bytes_per_symbol(), 2 * sizeof(std::uint32_t));
  if (!argument_starts_.empty()) estimate.add_buffer(word.size(), sizeof(std::uint64_t));
  if (!estimate.fits(device_.get_info()))
    throw_word_memory_error(device_.get_info(), generation, std::max(word.size(), next_size), estimate);
}

MemoryEstimate estimate_pass_memory(std::uint64_t size, std::uint64_t next_size, std::uint32_t stride) {
  MemoryEstimate estimate;
  estimate.add_buffer(size, sizeof(std::uint16_t));
  for (const std::uint64_t symbols : {size, next_size}) {
    estimate.add_buffer(symbols, sizeof(Symbol));
    estimate.add_buffer(symbols, stride * sizeof(float));
  }
  return estimate;
}

}  // namespace frond
