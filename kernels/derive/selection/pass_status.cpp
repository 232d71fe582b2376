#include "kernels/derive/selection/pass_status.hpp"

#include <utility>

namespace frond {
namespace {

std::uint64_t get_size_sum(const std::vector<std::uint32_t>& words) {
  return std::uint64_t{words[layout::status_output_size_high]} << 32 | words[layout::status_output_size_low];
}

}  // namespace

PassStatus::SelectionTotals PassStatus::read_selection(const PackedProductionTable& table,
                                                       Generation generation) {
  const std::vector<std::uint32_t> previous = words_;
  read_words();
  table.check_fault(words_[layout::status_selection_fault], generation);
  table_ = &table;
  generation_ = generation;
  const auto get_flag = [&](std::size_t index, std::uint32_t flag) {
    return words_[index] != previous[index] ? flag : 0;
  };
  return {get_size_sum(words_) - get_size_sum(previous),
          get_flag(layout::status_changed_tiles, layout::change_applied) |
              get_flag(layout::status_recursive_tiles, layout::change_recursive)};
}

void PassStatus::check_arguments() {
  if (has_unchecked_arguments_) read_words();
}

void PassStatus::read_words() {
  device_.read(buffer_, 0, std::span(words_));
  if (std::exchange(has_unchecked_arguments_, false))
    table_->check_fault(words_[layout::status_argument_fault], generation_);
}

}  // namespace frond
