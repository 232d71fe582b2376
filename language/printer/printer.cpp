#include "language/printer/printer.hpp"

#include <optional>

#include "language/printer/canonical_form.hpp"
#include "language/printer/grammar_format.hpp"
#include "language/reader/reader.hpp"
#include "language/source/text_decoding.hpp"

namespace frond {
namespace {

// Parses `text` and returns the first error, note or mismatch with `expected`, if any.
std::optional<std::string> find_round_trip_error(const std::string& text, const ParseResult& expected) try {
  const ParseResult parse_result = read_grammar(text);
  if (!parse_result.notes.empty()) return parse_result.notes.front();
  // A probability of 1 has no complement production yet, but gains one when its constant is overridden.
  const auto has_probability = [](const Grammar& grammar) {
    return grammar.has_production(&Production::has_uniform_probability);
  };
  if (!are_equivalent(parse_result, expected) ||
      has_probability(parse_result.grammar) != has_probability(expected.grammar))
    return "it would be read as a different grammar";
  return std::nullopt;
} catch (const GrammarError& error) {
  return error.what();
}

}  // namespace

std::string print_grammar(const ParseResult& model, std::string_view title) {
  using enum printer::PrintStyle;
  const ParseResult canonical{.grammar = to_canonical_form(model.grammar),
                              .render_settings = model.render_settings};
  const std::string header = title.empty() ? "" : "# " + to_printable(decode_text(title)) + '\n';
  std::optional<std::string> round_trip_error;
  for (const printer::PrintStyle style : {compact, spaced, literal, labelled}) {
    std::string text = header + printer::format_grammar(canonical.grammar, canonical.render_settings, style);
    round_trip_error = find_round_trip_error(text, canonical);
    if (!round_trip_error) return text;
  }
  // A uniform may exceed the nesting limit, or a macro's name may shadow `generation`.
  if (!model.grammar.constants.empty())
    return print_grammar(
        {.grammar = inline_constants(model.grammar), .render_settings = model.render_settings}, title);
  throw GrammarError({{}, "this grammar cannot be written as .lsys: " + *round_trip_error});
}

}  // namespace frond
