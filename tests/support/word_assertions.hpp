#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/derive/derivation.hpp"
#include "kernels/runtime/device_context.hpp"
#include "language/grammar/grammar.hpp"
#include "tests/reference/word.hpp"

namespace frond {

// Copies `word` to the host, and sets its unused parameter slots to zero.
reference::Word read_word(DeviceContext& device, const Grammar& grammar, const Word& word);

struct StreamedWord {
  reference::Word word;  // the concatenated slices
  std::vector<std::uint64_t> slice_sizes;
  std::uint64_t symbol_count = 0;  // as returned by Derivation::stream_word
};

// Copies each slice to the host. Throws std::logic_error unless `is_last` is set for the last slice only.
StreamedWord read_streamed_word(DeviceContext& device, const Grammar& grammar, Derivation& derivation,
                                const DerivationOptions& options);

// On failure, these report the first difference instead of the whole word. Parameters are compared bitwise.
testing::AssertionResult check_words_equal(const Symbols& actual, const Symbols& expected);
testing::AssertionResult check_words_equal(const reference::Word& actual, const reference::Word& expected);

// Checks the derived word, its interpreted form and its histogram against the reference rewriter.
testing::AssertionResult check_derivation(DeviceContext& device, const Grammar& grammar,
                                          Generation generation);

// Checks the concatenated slices against the reference rewriter. A slice may have at most twice
// `slice_symbols` (default: the device's), or the length of the longest successor. `slice_count` receives
// the number of slices of the interpreted word.
testing::AssertionResult check_sliced_derivation(DeviceContext& device, const Grammar& grammar,
                                                 Generation generation,
                                                 std::optional<std::uint64_t> slice_symbols = {},
                                                 std::size_t* slice_count = nullptr);

// Checks that both the device and the reference rewriter derive `expected` from the grammar in `text`.
testing::AssertionResult check_derived_word(DeviceContext& device, std::string_view text,
                                            Generation generation, std::string_view expected,
                                            bool is_interpreted = false);

}  // namespace frond
