#include "tests/support/word_assertions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "kernels/primitives/histogram.hpp"
#include "language/reader/reader.hpp"
#include "tests/reference/rewriter.hpp"

namespace frond {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

std::string format_reference_word(const Grammar& grammar, const reference::Word& word) {
  std::string text;
  for (std::size_t position = 0; position < word.size(); ++position) {
    text += grammar.alphabet.at(word.symbols[position]).name;
    const std::span<const float> parameters = word.get_parameters(grammar, position);
    if (!parameters.empty()) text += fmt::format("({})", fmt::join(parameters, ","));
  }
  return text;
}

AssertionResult check_texts_equal(std::string_view actual, std::string_view expected) {
  if (actual == expected) return AssertionSuccess();
  const auto common_length =
      static_cast<std::size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
  const std::size_t excerpt_start = common_length - std::min<std::size_t>(common_length, 40);
  return AssertionFailure() << "from character " << excerpt_start << ", '"
                            << actual.substr(excerpt_start, 100) << "', expected '"
                            << expected.substr(excerpt_start, 100) << "'";
}

}  // namespace

reference::Word read_word(DeviceContext& device, const Grammar& grammar, const Word& word) {
  reference::Word result{.symbols = device.read_all(word.symbols), .stride = word.stride};
  if (word.stride == 0 || word.size() == 0) return result;
  result.parameters.resize(word.size() * word.stride);
  device.read(word.parameters, 0, std::span(result.parameters));
  for (std::size_t position = 0; position < result.size(); ++position) {
    const auto module_parameters = std::span(result.parameters).subspan(position * word.stride, word.stride);
    std::ranges::fill(
        module_parameters.subspan(grammar.alphabet.at(result.symbols[position]).parameter_count), 0.0F);
  }
  return result;
}

StreamedWord read_streamed_word(DeviceContext& device, const Grammar& grammar, Derivation& derivation,
                                const DerivationOptions& options) {
  StreamedWord result{};
  bool is_complete = false;
  result.symbol_count = derivation.stream_word(options, [&](const Word& slice, bool is_last) {
    if (is_complete) throw std::logic_error("a slice follows the one with is_last set");
    is_complete = is_last;
    const reference::Word host_slice = read_word(device, grammar, slice);
    reference::Word& word = result.word;
    word.stride = host_slice.stride;
    word.symbols.insert(word.symbols.end(), host_slice.symbols.begin(), host_slice.symbols.end());
    word.parameters.insert(word.parameters.end(), host_slice.parameters.begin(), host_slice.parameters.end());
    result.slice_sizes.push_back(slice.size());
  });
  if (!is_complete) throw std::logic_error("no slice has is_last set");
  return result;
}

AssertionResult check_words_equal(const Symbols& actual, const Symbols& expected) {
  if (actual == expected) return AssertionSuccess();
  return AssertionFailure() << actual.size() << " symbols, expected " << expected.size()
                            << "; first mismatch at index "
                            << std::ranges::mismatch(actual, expected).in1 - actual.begin();
}

AssertionResult check_words_equal(const reference::Word& actual, const reference::Word& expected) {
  if (AssertionResult comparison = check_words_equal(actual.symbols, expected.symbols); !comparison)
    return comparison;
  if (actual.stride != expected.stride)
    return AssertionFailure() << "stride " << actual.stride << ", expected " << expected.stride;
  for (std::size_t index = 0; index < expected.parameters.size(); ++index) {
    const float value = actual.parameters.at(index);
    if (std::bit_cast<std::uint32_t>(value) != std::bit_cast<std::uint32_t>(expected.parameters[index])) {
      return AssertionFailure() << fmt::format("parameter {} of module {} is {}, expected {}",
                                               index % expected.stride, index / expected.stride, value,
                                               expected.parameters[index]);
    }
  }
  return AssertionSuccess();
}

AssertionResult check_derivation(DeviceContext& device, const Grammar& grammar, Generation generation) {
  const reference::Word expected = reference::derive_word(grammar, generation);
  const Word word = Derivation(device, grammar).derive_word({generation});
  if (AssertionResult comparison = check_words_equal(read_word(device, grammar, word), expected); !comparison)
    return comparison;
  if (compute_histogram(device, word.symbols, grammar.alphabet.size()) !=
      compute_symbol_histogram(expected.symbols, grammar.alphabet.size())) {
    return AssertionFailure() << "the symbol histogram differs from the reference";
  }
  return check_words_equal(
             read_word(
                 device, grammar,
                 Derivation(device, grammar).derive_word({.generation = generation, .is_interpreted = true})),
             reference::apply_interpretation(grammar, expected, generation))
         << ", after interpretation";
}

AssertionResult check_derived_word(DeviceContext& device, std::string_view text, Generation generation,
                                   std::string_view expected, bool is_interpreted) {
  const Grammar grammar = read_grammar(text).grammar;
  reference::Word reference_word = reference::derive_word(grammar, generation);
  if (is_interpreted)
    reference_word = reference::apply_interpretation(grammar, std::move(reference_word), generation);
  if (AssertionResult comparison =
          check_texts_equal(format_reference_word(grammar, reference_word), expected);
      !comparison)
    return comparison << ", in the reference rewriter";
  return check_texts_equal(
      format_reference_word(
          grammar,
          read_word(device, grammar, Derivation(device, grammar).derive_word({generation, is_interpreted}))),
      expected);
}

AssertionResult check_sliced_derivation(DeviceContext& device, const Grammar& grammar, Generation generation,
                                        std::optional<std::uint64_t> slice_symbols,
                                        std::size_t* slice_count) {
  std::size_t max_slice_size = 2 * slice_symbols.value_or(device.get_launch_config().slice_symbols);
  for (const Production& production : grammar.productions)
    max_slice_size = std::max(max_slice_size, production.successor.size());
  if (generation == 0) max_slice_size = std::max(max_slice_size, grammar.axiom.size());
  const reference::Word derived = reference::derive_word(grammar, generation);
  for (const bool is_interpreted : {false, true}) {
    Derivation derivation(device, grammar);
    const auto [word, slice_sizes, symbol_count] = read_streamed_word(
        device, grammar, derivation,
        {.generation = generation, .is_interpreted = is_interpreted, .slice_symbols = slice_symbols});
    if (AssertionResult comparison = check_words_equal(
            word, is_interpreted ? reference::apply_interpretation(grammar, derived, generation) : derived);
        !comparison)
      return comparison << ", in " << slice_sizes.size() << " slices";
    if (symbol_count != derived.size())
      return AssertionFailure() << "wrong returned size: " << symbol_count << " symbols";
    if (std::ranges::max(slice_sizes) > max_slice_size)
      return AssertionFailure() << "a slice exceeds " << max_slice_size << " symbols";
    if (slice_count != nullptr) *slice_count = slice_sizes.size();
  }
  return AssertionSuccess();
}

}  // namespace frond
