#include "kernels/derive/host_rewriter.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "kernels/derive/selection/serial_pass.h"
#include "kernels/primitives/links.h"

namespace frond {
namespace {

constexpr std::size_t max_spare_symbols = 1 << 18;

template <class T>
const T* get_data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

// scatter_block reads whole vectors, so zeros must follow the last element.
template <class T>
void reserve_padding(std::vector<T>& values) {
  const std::size_t size = values.size();
  values.resize(size + layout::copy_size / sizeof(T));
  values.resize(size);
}

void append_word(HostWord& word, const HostWord& suffix) {
  word.symbols.insert(word.symbols.end(), suffix.symbols.begin(), suffix.symbols.end());
  word.parameters.insert(word.parameters.end(), suffix.parameters.begin(), suffix.parameters.end());
}

void resize_word(HostWord& word, std::size_t size) {
  word.symbols.resize(size);
  word.parameters.resize(size * word.stride);
}

// Erases the symbol of `choice`, and corrects the totals that selection computed.
void erase_symbol(const PackedProductionTable& table, std::uint16_t& choice,
                  layout::SelectionTotals& totals) {
  totals.output_size -= table.successors[choice].length;
  totals.change |= layout::change_applied;
  choice = static_cast<std::uint16_t>(table.symbol_infos.size());
}

// The leftmost match wins, and the symbols of its tail are erased.
void resolve_overlaps(const PackedProductionTable& table, std::span<std::uint16_t> choices,
                      layout::SelectionTotals& totals) {
  const std::size_t first_production_choice = table.symbol_infos.size() + 1;
  for (std::uint32_t tail_size = 0; std::uint16_t & choice : choices) {
    if (tail_size > 0) {
      erase_symbol(table, choice, totals);
      --tail_size;
    } else if (choice >= first_production_choice) {
      tail_size = table.productions[choice - first_production_choice].tail_size;
    }
  }
}

// Erases each cut symbol that no production rewrites, and the rest of its branch.
void erase_cuts(const PackedProductionTable& table, std::span<const Symbol> word,
                std::span<std::uint16_t> choices, layout::SelectionTotals& totals) {
  const std::span<const std::uint8_t> roles = table.cut_roles;
  std::uint64_t depth = 0;
  std::uint64_t cut_depth = no_limit;
  for (std::size_t position = 0; position < word.size(); ++position) {
    const std::uint8_t role = roles[word[position]];
    if (role == 0 && cut_depth == no_limit) continue;
    if ((role & layout::role_closes) != 0 && depth == 0) throw UnmatchedBracketError();
    depth = depth + (role & layout::role_opens) - (role / layout::role_closes & 1U);
    if (depth < cut_depth)
      cut_depth = (role & layout::role_acts) != 0 && choices[position] == word[position] ? depth : no_limit;
    if (cut_depth != no_limit) erase_symbol(table, choices[position], totals);
  }
}

}  // namespace

void HostRewriter::HostLinks::link_symbols(std::span<const Symbol> word, std::span<const std::uint8_t> roles,
                                           LinkRequest request) {
  previous.resize(request.previous ? word.size() : 0);
  next.assign(request.next ? word.size() + 1 : 0, 0);
  adjacent.assign(request.adjacent ? word.size() + 1 : 0, 0);
  ends.assign(request.ends ? word.size() + 1 : 0, {});
  std::uint32_t* const adjacent_data = request.adjacent ? adjacent.data() : nullptr;
  const std::span<layout::uint2> previous_links = previous;
  std::vector<layout::LinkState> stack;
  layout::LinkState state{};
  for (std::size_t position = 0; position < previous_links.size(); ++position) {
    const layout::ScanElement element{position, position, word[position], roles[word[position]], true};
    previous_links[position] = {state.on_path, state.on_axis};
    if ((element.role & layout::role_ignored) != 0 && !request.adjacent) continue;
    if (request.next && layout::continues_axis(element.role))
      next[state.on_axis] = static_cast<std::uint32_t>(position + 1);
    if ((element.role & layout::role_opens) != 0) stack.emplace_back() = state;
    if ((element.role & layout::role_closes) != 0) {
      if (stack.empty()) throw UnmatchedBracketError();
      layout::link_branch_end(state, element, adjacent_data, request.ends ? ends.data() : nullptr);
      state = stack.back();
      stack.pop_back();
    }
    state = layout::link_symbol(state, element, adjacent_data);
  }
}

// The stages of one pass, over the word after its inert prefix.
class HostRewriter::Pass {
 public:
  Pass(HostRewriter& rewriter, const PackedProductionTable& table, const DerivationStep& step,
       Generation level)
      : rewriter_(rewriter), table_(table), word_(rewriter.word_), first_(rewriter.prefix_size_) {
    reserve_padding(word_.symbols);
    reserve_padding(word_.parameters);
    if (level == 0 && step.starts_ancestry) rewriter.ancestors_ = word_;
    const HostWord& context = step.follows_ancestors ? rewriter.ancestors_ : word_;
    const bool has_left_links = !table.bracketless_roles.empty();
    if (level == 0 || !step.follows_ancestors) {
      rewriter.links_.link_symbols(context.symbols,
                                   has_left_links ? table.bracketless_roles : table.context_roles,
                                   table.link_request);
      if (has_left_links)
        rewriter.left_links_.link_symbols(context.symbols, table.context_roles, {.previous = true});
    }
    const HostLinks& links = rewriter.links_;
    pass_ = {table.make_uniforms(step.get_pass_id(level), word_.size(), context.size(),
                                 !word_.ancestor_indices.empty()),
             word_.symbols.data(),
             word_.parameters.data(),
             table.symbol_infos.data(),
             table.productions.data(),
             table.patterns.data(),
             table.code.data(),
             table.successors.data(),
             table.text.data(),
             context.symbols.data(),
             context.parameters.data(),
             get_data_or_null(word_.ancestor_indices),
             get_data_or_null((has_left_links ? rewriter.left_links_ : links).previous),
             get_data_or_null(links.previous),
             get_data_or_null(links.next),
             get_data_or_null(links.adjacent),
             get_data_or_null(links.ends),
             &fault_};
    rewriter.choices_.resize(std::max(rewriter.choices_.size(), word_.size() - first_));
    choices_ = std::span(rewriter.choices_).first(word_.size() - first_);
  }
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  layout::SelectionTotals select_and_count() {
    layout::SelectionTotals totals{};
    for_each_block([&](std::size_t offset, std::uint32_t size) {
      layout::select_in_block(&pass_, first_ + offset, size, &choices_[offset], &totals);
    });
    if (table_.max_tail_size > 0) resolve_overlaps(table_, choices_, totals);
    if (!table_.cut_roles.empty()) erase_cuts(table_, word_.symbols, choices_, totals);
    return totals;
  }

  void scatter(std::uint64_t output_size, bool tracks_ancestors) {
    HostWord& output = rewriter_.output_;
    output.stride = word_.stride;
    if (output_size + layout::copy_size > output.symbols.capacity()) {
      // Untouched memory is free, whereas each new allocation faults its pages in again.
      const std::size_t capacity =
          std::min(8 * output_size, output_size + max_spare_symbols) + layout::copy_size;
      resize_word(output, 0);
      output.symbols.reserve(capacity);
      output.parameters.reserve(capacity * output.stride);
    }
    // With padding, every copy can use whole vectors.
    resize_word(output, output_size + layout::copy_size);
    layout::OutputRange range{output.symbols.data(), output.parameters.data(), 0, output.size()};
    for_each_block([&](std::size_t offset, std::uint32_t size) {
      layout::scatter_block(&pass_, first_ + offset, size, &choices_[offset], &range);
    });
    resize_word(output, output_size);
    output.ancestor_indices.clear();
    for (std::size_t position = 0; tracks_ancestors && position < choices_.size(); ++position) {
      output.ancestor_indices.insert(output.ancestor_indices.end(),
                                     table_.successors[choices_[position]].length,
                                     layout::get_context_index(&pass_, position));
    }
    if (first_ == 0) return std::swap(word_, output);
    resize_word(word_, first_);
    append_word(word_, output);
  }

 private:
  template <class Stage>
  void for_each_block(const Stage& run_stage) {
    for (std::size_t offset = 0; offset < choices_.size(); offset += layout::max_block_size)
      run_stage(offset, static_cast<std::uint32_t>(
                            std::min<std::size_t>(choices_.size() - offset, layout::max_block_size)));
    table_.check_fault(fault_, pass_.uniforms.generation);
  }

  HostRewriter& rewriter_;
  const PackedProductionTable& table_;
  HostWord& word_;
  std::size_t first_;
  std::span<std::uint16_t> choices_;
  std::uint32_t fault_ = no_fault;
  layout::Pass pass_{};
};

std::optional<HostRewriter::PassResult> HostRewriter::apply_pass(const PackedProductionTable& table,
                                                                 const DerivationStep& step, Generation level,
                                                                 Limits limits) {
  trim_inert_ends(table, step);
  const auto symbols = std::span(word_.symbols).subspan(prefix_size_);
  const std::uint64_t link_steps = table.context_roles.empty() ? 0 : word_.size();
  // The device needs several times as many launches for a pass with a bracket scan.
  if (link_steps > 0 || !table.cut_roles.empty() || table.max_tail_size > 0)
    limits.max_steps = saturating_multiply(limits.max_steps, 4);
  std::uint64_t min_steps = link_steps + symbols.size();
  // Selection alone could take far too long.
  if (min_steps < limits.max_steps && symbols.size() * table.max_selection_steps > limits.max_steps) {
    for (const Symbol symbol : symbols) min_steps += table.symbol_infos[symbol].step_count - 1;
  }
  if (min_steps >= limits.max_steps) return std::nullopt;

  Pass pass(*this, table, step, level);
  const auto [output_size, step_count, change] = pass.select_and_count();
  const std::uint64_t word_bytes =
      (prefix_size_ + output_size + suffix_size_) * (1 + sizeof(float) * word_.stride);
  if (link_steps + step_count >= limits.max_steps || word_bytes > limits.max_word_bytes) return std::nullopt;
  if (change != 0) pass.scatter(output_size, step.tracks_ancestors());

  const bool is_fixed_point = (change & layout::change_recursive) == 0 && !table.traits.selection_uses_random;
  if (step.follows_ancestors && (is_fixed_point || level + 1 == step.depth)) word_.ancestor_indices.clear();
  return PassResult{link_steps + step_count, is_fixed_point};
}

const HostWord& HostRewriter::get_word() {
  for (const HostWord& suffix : suffixes_ | std::views::reverse) append_word(word_, suffix);
  suffixes_.clear();
  suffix_size_ = 0;
  return word_;
}

void HostRewriter::trim_inert_ends(const PackedProductionTable& table, const DerivationStep& step) {
  if (std::exchange(trimmed_table_, &table) != &table) {
    get_word();
    prefix_size_ = 0;
  }
  if (!table.cut_roles.empty() || step.tracks_ancestors()) return;
  const auto is_inert = [&](std::size_t position) {
    return table.symbol_infos[word_.symbols[position]].has_productions == 0;
  };
  while (prefix_size_ < word_.size() && is_inert(prefix_size_)) ++prefix_size_;
  // The output must be copied behind a prefix, which costs more than skipping a short one gains.
  if (prefix_size_ < word_.size() / 4) prefix_size_ = 0;

  if (table.traits.has_right_context || table.max_tail_size > 0 || !table.context_roles.empty()) return;
  constexpr std::size_t min_suffix_size = 64;
  std::size_t end = word_.size();
  while (end > prefix_size_ && is_inert(end - 1)) --end;
  if (word_.size() - end < std::max(min_suffix_size, end - prefix_size_)) return;
  const auto symbols = std::span(word_.symbols).subspan(end);
  const auto parameters = std::span(word_.parameters).subspan(end * word_.stride);
  suffixes_.push_back(
      {{symbols.begin(), symbols.end()}, {parameters.begin(), parameters.end()}, word_.stride});
  suffix_size_ += symbols.size();
  resize_word(word_, end);
}

HostWord evaluate_axiom(const Grammar& grammar) {
  const std::uint32_t stride = get_parameter_stride(grammar);
  if (grammar.axiom_arguments.empty())
    return {grammar.axiom, std::vector<float>(grammar.axiom.size() * stride), stride};
  // Arguments may draw random numbers, so the axiom is the successor of a one-symbol word.
  const Production production{
      .successor = grammar.axiom, .position = grammar.axiom_position, .arguments = grammar.axiom_arguments};
  const PackedProductionTable table(grammar, std::span(&production, 1), Cuts::ignored);
  HostRewriter rewriter({{production.predecessor}, std::vector<float>(stride), stride});
  rewriter.apply_pass(table, {}, 0, {});
  return rewriter.take_word();
}

}  // namespace frond
