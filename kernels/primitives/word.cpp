#include "kernels/primitives/word.hpp"

#include <algorithm>
#include <utility>

namespace frond {
namespace {

void copy_modules(DeviceContext& device, const Word& source, std::uint64_t first, std::uint64_t count,
                  const Word& target, std::uint64_t target_offset) {
  const std::uint64_t stride = target.stride;
  device.copy(source.symbols, first, count, target.symbols, target_offset);
  device.copy(source.parameters, first * stride, count * stride, target.parameters, target_offset * stride);
}

}  // namespace

Word upload_word(DeviceContext& device, HostWord word) {
  Word uploaded{.symbols = device.upload(std::move(word.symbols)), .stride = word.stride};
  if (word.stride > 0) uploaded.parameters = device.upload(std::move(word.parameters));
  if (!word.ancestor_indices.empty())
    uploaded.ancestor_indices = device.upload(std::move(word.ancestor_indices));
  return uploaded;
}

HostWord download_word(DeviceContext& device, const Word& word) {
  return {device.read_all(word.symbols), device.read_all(word.parameters), word.stride};
}

Word allocate_word(DeviceContext& device, std::uint64_t size, std::uint32_t stride) {
  return {device.allocate<Symbol>(size), stride > 0 ? device.allocate<float>(size * stride) : Buffer<float>(),
          stride};
}

Word get_subword(DeviceContext& device, const Word& word, std::uint64_t first, std::uint64_t count) {
  count = std::min(count, word.size() - first);
  if (first == 0) return {word.symbols.first(count), word.parameters.first(count * word.stride), word.stride};
  Word part = allocate_word(device, count, word.stride);
  copy_modules(device, word, first, count, part, 0);
  return part;
}

Word concatenate_words(DeviceContext& device, const std::vector<Word>& parts) {
  std::uint64_t size = 0;
  for (const Word& part : parts) size += part.size();
  if (size == parts.back().size()) return parts.back();
  Word result = allocate_word(device, size, parts.back().stride);
  std::uint64_t target_offset = 0;
  for (const Word& part : parts) {
    copy_modules(device, part, 0, part.size(), result, target_offset);
    target_offset += part.size();
  }
  return result;
}

Word sample_word(DeviceContext& device, const Word& word, std::uint64_t period, std::uint64_t phase) {
  constexpr std::uint64_t max_block_count = 16;
  const std::uint64_t block_size = divide_up(word.size(), max_block_count * period);
  std::vector<Word> blocks;
  for (std::uint64_t first = phase * block_size; first < word.size(); first += period * block_size)
    blocks.push_back(get_subword(device, word, first, block_size));
  return concatenate_words(device, blocks);
}

void split_word(DeviceContext& device, const Word& word, std::uint64_t max_symbols,
                const WordSliceCallback& on_slice) {
  for (std::uint64_t first = 0; first == 0 || first < word.size(); first += max_symbols)
    on_slice(get_subword(device, word, first, max_symbols), first + max_symbols >= word.size());
}

std::uint64_t get_slice_size(std::uint64_t slice_symbols, std::uint32_t stride) {
  return divide_up(slice_symbols, 1 + 2 * stride);
}

}  // namespace frond
