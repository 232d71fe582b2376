#include "tests/language/cpfg/support.hpp"

#include <utility>

#include "language/grammar/word_format.hpp"
#include "tests/support/test_device.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond::cpfg_test {

std::string make_model_text(std::string_view body) {
  return "Lsystem: 1\n" + std::string(body) + "\nendlsystem\n";
}

ReadOptions make_options_with_files(FileContentsByName files) {
  return {.file_name = "plant.l", .load_auxiliary_file = [files = std::move(files)](const std::string& name) {
            return files.contains(name) ? std::optional(files.at(name)) : std::nullopt;
          }};
}

ParseResult parse_test_model(std::string_view body, const std::string& view_file_text) {
  return read_grammar(make_model_text(body), make_options_with_files({{"plant.v", view_file_text}}));
}

std::string derive_word_text(const Grammar& grammar, Generation generation, bool is_interpreted) {
  const auto derive_word = [&](DeviceContext& device) {
    return read_word(device, grammar, Derivation(device, grammar).derive_word({generation, is_interpreted}));
  };
  const reference::Word word = derive_word(get_test_device(host_variant));
  // Parameters may differ in the last bits of transcendental functions.
  EXPECT_TRUE(check_words_equal(derive_word(get_test_device()).symbols, word.symbols));
  std::string text;
  append_word_text(text, grammar, word.symbols, word.parameters, static_cast<std::uint32_t>(word.stride));
  return text;
}

std::string derive_word_text(std::string_view body, Generation generation, bool is_interpreted) {
  return derive_word_text(parse_test_model(body).grammar, generation, is_interpreted);
}

}  // namespace frond::cpfg_test
