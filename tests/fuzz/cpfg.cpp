#include "language/cpfg/cpfg.hpp"

#include <algorithm>

#include "tests/fuzz/harness.hpp"

// The input is a model, then a form feed, then the text returned for every auxiliary file.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  frond::fuzz::fuzz_parser(data, size, [](std::string_view bytes) {
    const std::string_view model = bytes.substr(0, bytes.find('\f'));
    const std::string auxiliary_text(bytes.substr(std::min(model.size() + 1, bytes.size())));
    frond::ReadOptions options{.file_name = "input.l"};
    if (!auxiliary_text.empty())
      options.load_auxiliary_file = [&](const std::string&) { return std::optional(auxiliary_text); };
    return frond::cpfg::read_grammar(model, options);
  });
  return 0;
}
