#include "language/fractint/fractint.hpp"

#include "tests/fuzz/harness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  frond::fuzz::fuzz_parser(data, size, [](std::string_view bytes) {
    frond::ReadOptions options;
    if (frond::is_library(bytes))
      frond::for_each_entry(bytes, [&](const frond::LibraryEntry& entry) { options.entry = entry.name; });
    return frond::fractint::read_grammar(bytes, options);
  });
  return 0;
}
