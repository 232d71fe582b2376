#include "tests/fuzz/harness.hpp"

#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "language/printer/printer.hpp"

namespace frond::fuzz {

void fuzz_parser(const std::uint8_t* data, std::size_t size,
                 const std::function<ParseResult(std::string_view)>& parse) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  ParseResult result;
  try {
    result = parse(bytes);
  } catch (const GrammarError& error) {
    format_error(error.get_diagnostic(), "input", bytes);
    return;
  }
  const Grammar& grammar = result.grammar;
  if (is_d0l(grammar) && grammar.interpretation_depth == 1) predict_size(grammar, 1);
  print_grammar(result);
}

}  // namespace frond::fuzz
