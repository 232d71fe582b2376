#include "language/lsys/lsys.hpp"

#include "tests/fuzz/harness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  frond::fuzz::fuzz_parser(data, size,
                           [](std::string_view bytes) { return frond::lsys::parse_grammar(bytes, {}); });
  return 0;
}
