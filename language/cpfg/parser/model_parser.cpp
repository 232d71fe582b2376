#include "language/cpfg/parser/model_parser.hpp"

#include <fmt/format.h>

#include <cmath>

#include "language/cpfg/preprocessor/limits.hpp"
#include "language/source/source_span.hpp"

namespace frond::cpfg {
namespace {

[[noreturn]] void throw_unrecognised_line_error(const LogicalLine& logical_line) {
  const std::u32string text = to_u32string(logical_line.text);
  if (text.find(U"-o>") != npos)
    logical_line.get_location().throw_error("productions of objects, with '-o>', are not supported");
  const std::size_t colon = text.find(U':');
  if (colon != npos && text.find(U'{', colon) != npos)
    logical_line.get_location().throw_error("statement blocks are not supported");
  logical_line.get_location().throw_error(
      "this line has no keyword and no '-->'; to continue the line above it, it must begin with a tab");
}

std::string quote_keyword(const LogicalLine& logical_line) {
  const std::u32string head = to_u32string(logical_line.get_head().get_remaining());
  return quote_text(head.substr(0, head.find_last_not_of(U" \t") + 1));
}

class ModelParser {
 public:
  explicit ModelParser(NoteList& notes) : scope_{notes} {}

  ParsedModel parse_lines(std::span<const LogicalLine> logical_lines) {
    if (logical_lines.size() > 1 && logical_lines[0].keyword == Keyword::none &&
        !logical_lines[0].arrow_size) {
      scope_.notes.add_note(logical_lines[0].get_location().format_line() + " is read as a title");
      logical_lines = logical_lines.subspan(1);
    }
    if (logical_lines.empty()) throw GrammarError({{}, "no model is left after preprocessing"});
    if (logical_lines[0].keyword == Keyword::ring) parse_line(logical_lines[0]);
    if (logical_lines[0].keyword != Keyword::lsystem)
      logical_lines[0].get_location().throw_error("a cpfg model begins with 'Lsystem:'");
    Cursor label = logical_lines[0].get_body();
    if (!label.consume_number()) label.consume_identifier();
    label.expect_end();
    for (const LogicalLine& logical_line : logical_lines.subspan(1)) {
      if (has_ended_ && logical_line.keyword != Keyword::lsystem)
        logical_line.get_location().throw_error("nothing can follow 'endlsystem'");
      parse_line(logical_line);
    }
    if (!has_ended_)
      logical_lines.back().get_location().throw_error("the model stops here without 'endlsystem'");
    if (!has_axiom_) logical_lines[0].get_location().throw_error("the model has no 'Axiom:'");
    model_.uniforms = std::move(scope_.compiler.uniforms);
    return std::move(model_);
  }

 private:
  void parse_line(const LogicalLine& logical_line) {
    Cursor body = logical_line.get_body();
    switch (logical_line.keyword) {
      case Keyword::none:
        return add_production(logical_line);
      case Keyword::derivation_length:
        model_.derivation_length = static_cast<Generation>(
            parse_integer_setting(logical_line, NumericSetting::generations, max_generations));
        return;
      case Keyword::seed:
        model_.seed = parse_integer_setting(logical_line, NumericSetting::seed, std::uint64_t{1} << 53);
        return;
      case Keyword::ignore:
      case Keyword::consider:
        return parse_context_filter(logical_line);
      case Keyword::axiom:
        return parse_axiom(logical_line);
      case Keyword::decomposition:
        return open_section(model_.decomposition, body);
      case Keyword::homomorphism:
        return open_section(model_.homomorphism, body);
      case Keyword::maximum_depth:
        if (section_ == &model_.growth) {
          logical_line.get_location().throw_error(
              "'maximum depth:' belongs under 'decomposition' or 'homomorphism'");
        }
        section_->depth = static_cast<Generation>(
            parse_integer_setting(logical_line,
                                  section_ == &model_.decomposition ? NumericSetting::decomposition_depth
                                                                    : NumericSetting::interpretation_depth,
                                  max_model_depth));
        return;
      case Keyword::end:
        has_ended_ = true;
        return body.expect_end();
      case Keyword::lsystem:
        logical_line.get_location().throw_error(
            "a second 'Lsystem:' is a sub-L-system, which is not supported");
      case Keyword::statement_block:
        logical_line.get_location().throw_error(quote_keyword(logical_line) +
                                                " opens a statement block, which is not supported");
      case Keyword::arrays:
        logical_line.get_location().throw_error(quote_keyword(logical_line) +
                                                " declares arrays, which are not supported");
      case Keyword::ring:
        logical_line.get_location().throw_error("ring L-systems are not supported");
    }
  }

  // Truncates a fraction, as C does.
  std::uint64_t parse_integer_setting(const LogicalLine& logical_line, NumericSetting setting,
                                      std::uint64_t max_value) {
    Cursor body = logical_line.get_body();
    const FoldedExpression expression = parse_expression(body, scope_);
    const double value = std::trunc(expression.constant.value_or(-1));
    const bool is_integer_name = expression.tree.size() == 1 && expression.constant == value;
    model_.setting_trees[setting] =
        is_integer_name ? expression.tree : scope_.compiler.fold_operands(op_trunc, expression).tree;
    body.expect_end();
    if (value < 0 || value > static_cast<double>(max_value)) {
      logical_line.get_body().get_location().throw_error(
          fmt::format("{} takes a constant from 0 to {}", quote_keyword(logical_line), max_value));
    }
    return static_cast<std::uint64_t>(value);
  }

  void parse_context_filter(const LogicalLine& logical_line) {
    model_.context_filter = {{}, logical_line.keyword == Keyword::ignore, logical_line.get_location()};
    for (Cursor body = logical_line.get_body(); !body.is_at_end(); body.skip(1)) {
      if (body.peek() > U'~' || is_one_of(body.peek(), U"()<>:"))
        body.throw_expected_error("the names of modules");
      const auto name = static_cast<char>(body.peek());
      if (model_.context_filter.names.find(name) == std::string::npos) model_.context_filter.names += name;
    }
  }

  void parse_axiom(const LogicalLine& logical_line) {
    if (has_axiom_)
      logical_line.get_location().throw_error("the model already has an axiom, on " +
                                              model_.axiom_location.format_line());
    Cursor body = logical_line.get_body();
    has_axiom_ = true;
    model_.axiom_location = body.get_location();
    model_.axiom = parse_word(body, scope_);
    body.expect_end();
  }

  void open_section(Section& section, Cursor rest) {
    section_ = &section;
    rest.consume(U":");
    if (!rest.consume_words(U"warnings")) rest.consume_words(U"no warnings");
    rest.expect_end();
  }

  void add_production(const LogicalLine& logical_line) {
    if (!logical_line.arrow_size) throw_unrecognised_line_error(logical_line);
    const ParsedProduction& production =
        section_->productions.emplace_back(parse_production(logical_line, scope_));
    if (section_ != &model_.growth && production.predecessor.size() > 1) {
      logical_line.get_location().throw_error(
          "in a decomposition or homomorphism, a predecessor of several modules is not supported");
    }
  }

  Scope scope_;
  ParsedModel model_;
  Section* section_ = &model_.growth;
  bool has_axiom_ = false;
  bool has_ended_ = false;
};

}  // namespace

ParsedModel parse_model(CharacterSpan text, NoteList& notes) {
  return ModelParser(notes).parse_lines(split_logical_lines(text));
}

}  // namespace frond::cpfg
