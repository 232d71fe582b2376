#include "language/printer/grammar_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "language/printer/expression_printer.hpp"
#include "language/printer/settings_format.hpp"
#include "language/printer/symbol_names.hpp"

namespace frond::printer {
namespace {

class GrammarPrinter {
 public:
  GrammarPrinter(const Grammar& grammar, const RenderSettings& render_settings, PrintStyle style)
      : grammar_(grammar),
        style_(style),
        expression_printer_(grammar),
        names_(choose_symbol_names(grammar.alphabet, style == PrintStyle::labelled, expression_printer_)),
        text_(format_settings(grammar, render_settings, style >= PrintStyle::literal, expression_printer_) +
              names_.declarations) {}

  std::string format_text() && {
    add_line("axiom:", format_word(grammar_.axiom, grammar_.axiom_arguments));
    add_productions(grammar_.productions);
    add_section("decompose", grammar_.decomposition, grammar_.decomposition_depth,
                NumericSetting::decomposition_depth);
    add_section("interpret", grammar_.interpretation, grammar_.interpretation_depth,
                NumericSetting::interpretation_depth);
    return expression_printer_.format_defines() + text_;
  }

 private:
  void add_line(const std::string& head, const std::string& body) {
    text_ += head + (body.empty() ? "" : " ") + body + '\n';
  }

  void add_section(std::string_view heading, std::span<const Production> productions, Generation depth,
                   NumericSetting depth_setting) {
    if (productions.empty()) return;
    text_ += fmt::format("\n{}:\n", heading);
    const std::string depth_text = expression_printer_.format_setting(depth, depth_setting);
    if (depth_setting == NumericSetting::decomposition_depth || depth_text != "1")
      add_line("depth:", depth_text);
    add_productions(productions);
  }

  void add_productions(std::span<const Production> productions) {
    std::optional<std::uint8_t> rank;
    for (const Production& production : productions) {
      if (production.is_complement) continue;  // the reader adds it again
      if (style_ >= PrintStyle::literal && std::exchange(rank, production.rank) != production.rank)
        text_ += fmt::format("rank: {}\n", production.rank);
      if (style_ == PrintStyle::labelled) text_ += fmt::format("p{}: ", ++label_count_);
      add_production(production);
    }
  }

  void add_production(const Production& production) {
    parameters_.clear();
    Symbols predecessor{production.predecessor};
    predecessor.insert(predecessor.end(), production.predecessor_tail.begin(),
                       production.predecessor_tail.end());
    std::string head = production.left_context.empty() ? "" : format_pattern(production.left_context) + " < ";
    head += format_pattern(predecessor);
    if (!production.right_context.empty())
      head += " > " + format_pattern(production.right_context, production.exact_close_mask);
    if (!production.condition.empty())
      head += " : " + expression_printer_.format_expression(production.condition, parameters_);
    std::string body = format_word(production.successor, production.arguments);
    if (!production.weight.empty())
      body += (body.empty() ? ": " : " : ") +
              expression_printer_.format_expression(production.weight, parameters_);
    add_line(head + " ->", body);
  }

  std::string format_pattern(const Symbols& symbols, std::uint32_t exact_close_mask = 0) {
    std::vector<std::string> modules;
    for (const Symbol symbol : symbols) {
      std::string text =
          format_module(symbol, [&] { return parameters_.emplace_back(make_parameter_name()); });
      if (grammar_.alphabet[symbol].command == Command::pop) {
        if ((exact_close_mask & 1U) != 0) text += '=';
        exact_close_mask >>= 1U;
      }
      modules.push_back(std::move(text));
    }
    return join_modules(modules);
  }

  std::string format_word(const Symbols& symbols, std::span<const Expression> arguments) {
    std::vector<std::string> modules;
    auto argument = arguments.begin();
    for (const Symbol symbol : symbols)
      modules.push_back(format_module(
          symbol, [&] { return expression_printer_.format_expression(*argument++, parameters_); }));
    return join_modules(modules);
  }

  [[nodiscard]] std::string format_module(Symbol symbol, const auto& next_parameter) const {
    std::string text = names_.by_symbol[symbol];
    const int parameter_count = grammar_.alphabet[symbol].parameter_count;
    for (int index = 0; index < parameter_count; ++index) text += (index == 0 ? '(' : ',') + next_parameter();
    return parameter_count == 0 ? text : text + ')';
  }

  [[nodiscard]] std::string join_modules(std::span<const std::string> modules) const {
    std::string text;
    for (const std::string* previous = nullptr; const std::string& next : modules) {
      if (previous != nullptr && (style_ >= PrintStyle::spaced || needs_space_between(*previous, next)))
        text += ' ';
      text += next;
      previous = &next;
    }
    return text;
  }

  // A '|' between spaces would make the reader emit a note.
  static bool needs_space_between(const std::string& first, const std::string& second) {
    if (first == "|" || second == "|") return false;
    return (first.size() > 1 || second.size() > 1) && first != "[" && !second.starts_with(']');
  }

  [[nodiscard]] std::string make_parameter_name() const {
    constexpr std::string_view letters = "xyzuvw";
    const std::size_t index = parameters_.size();
    std::string name =
        index < letters.size() ? std::string(1, letters[index]) : fmt::format("x{}", index + 1);
    while (std::ranges::count(grammar_.constants, name, &Constant::name) > 0) name += '_';
    return name;
  }

  const Grammar& grammar_;
  PrintStyle style_;
  ExpressionPrinter expression_printer_;
  SymbolNames names_;
  std::string text_;
  std::vector<std::string> parameters_;  // of the current production
  std::size_t label_count_ = 0;
};

}  // namespace

std::string format_grammar(const Grammar& grammar, const RenderSettings& render_settings, PrintStyle style) {
  return GrammarPrinter(grammar, render_settings, style).format_text();
}

}  // namespace frond::printer
