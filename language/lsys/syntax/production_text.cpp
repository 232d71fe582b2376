#include "language/lsys/syntax/production_text.hpp"

#include <algorithm>

#include "language/source/decimal.hpp"

namespace frond::lsys {
namespace {

// A condition may compare with '=', so after a ':' the arrow is the last '=' that is not part of another
// operator.
std::size_t find_equals_arrow(const SourceSpan& text) {
  const std::size_t first_offset = text.find_outside_parentheses(U"=");
  if (first_offset <= text.find_outside_parentheses(U":")) return first_offset;
  std::size_t last_offset = npos;
  for (std::size_t offset = first_offset; offset != npos;
       offset = text.find_outside_parentheses(U"=", offset + 1)) {
    if (!is_one_of(text.peek(offset - 1), U"<>!=") && text.peek(offset + 1) != U'=') last_offset = offset;
  }
  return last_offset;
}

// Removes the weight of "F .33 ->" or "F --0.33-->" from `left`, and returns it.
std::optional<SourceSpan> extract_arrow_weight(SourceSpan& left) {
  const SourceSpan before = left.first(left.text.find_last_not_of(U"0123456789.") + 1);  // npos wraps to 0
  const SourceSpan number = left.subspan(before.size());
  if (before.empty() || !parse_number(number.text)) return std::nullopt;
  const SourceSpan prefix = before.trim_spaces();
  if (prefix.size() > 2 && prefix.text.ends_with(U"--")) {
    left = prefix.first(prefix.size() - 2).trim_spaces();
  } else if (number.contains_any(U".") && !number.text.ends_with(U'.') && !left.contains_any(U":")) {
    if (before.size() > 1 && before.text.ends_with(U'-')) {
      before.subspan(before.size() - 1)
          .throw_error("a weight cannot be negative; within an arrow, write '--0.5-->'");
    }
    left = prefix;
  } else {
    return std::nullopt;
  }
  return number;
}

// Removes the text after a ':' from `right`, and returns it. It has no symbols, so '#' and '//' start a
// comment.
std::optional<SourceSpan> extract_trailing_weight(SourceSpan& right) {
  const std::size_t colon_offset = right.find_outside_parentheses(U":");
  if (colon_offset == npos) return std::nullopt;
  const SourceSpan weight = right.subspan(colon_offset + 1);
  right = right.first(colon_offset).trim_spaces();
  return weight.first(std::min(weight.text.find(U'#'), weight.text.find(U"//"))).trim_spaces();
}

void reject_extra_context_delimiters(const SourceSpan& part) {
  const SourceSpan delimiter = part.subspan(part.find_outside_parentheses(U"<>"));
  if (!delimiter.empty())
    delimiter.throw_error("a rule has one '<' and then one '>' at most; a condition follows a ':'");
}

SourceSpan parse_context(const SourceSpan& context, const SourceSpan& delimiter) {
  if (context.empty())
    delimiter.throw_error("a context is missing beside this '<' or '>'; '*' matches any context");
  reject_extra_context_delimiters(context);
  return context.text == U"*" ? context.first(0) : context;
}

void split_left_side(SourceSpan left, ProductionText& production) {
  if (const std::size_t colon_offset = left.find_outside_parentheses(U":", 1); colon_offset != npos) {
    production.condition = left.subspan(colon_offset + 1).trim_spaces();
    if (production.condition->text == U"*") production.condition.reset();
    left = left.first(colon_offset);
  }
  left = left.strip_quotes();
  if (left.size() > 1) {  // a single '<' or '>' is a symbol
    if (const std::size_t delimiter_offset = left.find_outside_parentheses(U"<"); delimiter_offset != npos) {
      production.left =
          parse_context(left.first(delimiter_offset).trim_spaces(), left.subspan(delimiter_offset));
      left = left.subspan(delimiter_offset + 1);
    }
    if (const std::size_t delimiter_offset = left.find_outside_parentheses(U">"); delimiter_offset != npos) {
      production.right =
          parse_context(left.subspan(delimiter_offset + 1).trim_spaces(), left.subspan(delimiter_offset));
      left = left.first(delimiter_offset);
    }
    reject_extra_context_delimiters(left);
  }
  production.predecessor = left.trim_spaces();
  if (production.predecessor.empty()) production.arrow.throw_error("a rule needs a symbol before its arrow");
}

}  // namespace

std::optional<SourceSpan> find_arrow(const SourceSpan& statement) {
  if (const auto arrow = find_explicit_arrow(statement)) return arrow;
  const SourceSpan rest = statement.subspan(1);
  std::size_t offset = find_equals_arrow(rest);
  if (offset == npos) offset = rest.find_outside_parentheses(U":");
  if (offset == npos) return std::nullopt;
  return rest.subspan(offset).first(1);
}

SourceSpan strip_label(const SourceSpan& statement) {
  SourceSpan number = statement;
  if (starts_with_ignoring_case(statement.text, U"rule")) {
    number = statement.subspan(4).trim_spaces();
  } else if (is_one_of(statement.peek(0), U"pPrR")) {
    number = statement.subspan(1);
  }
  const std::size_t digit_count = number.text.find_first_not_of(U"0123456789₀₁₂₃₄₅₆₇₈₉");
  const SourceSpan delimiter = number.subspan(digit_count).trim_spaces();
  if (digit_count == 0 || !is_one_of(delimiter.peek(0), U":).")) return statement;
  if (delimiter.peek(0) == U'.' && is_digit(delimiter.peek(1))) return statement;  // "0 .33 -> 1"

  // "1: 11" is a production, whereas a prefixed label such as "p1:" may be followed by nothing.
  const SourceSpan production = delimiter.subspan(1).trim_spaces();
  const bool has_label_prefix = number.size() < statement.size();
  const auto arrow = find_arrow(production);
  if (has_label_prefix || !arrow) return has_label_prefix ? production : statement;
  // In "1 : * -> 0" the digit is the predecessor, and a condition follows it.
  const SourceSpan left = production.first(production.get_offset(*arrow)).trim_spaces();
  const bool is_condition = left.text == U"*" || left.text.starts_with(U"generation");
  return delimiter.peek(0) == U':' && is_condition ? statement : production;
}

ProductionText split_production(const ProductionLines& lines) {
  const std::size_t offset = lines.statement.get_offset(lines.arrow);
  SourceSpan left = lines.statement.first(offset).trim_spaces();
  ProductionText production{.section = lines.section,
                            .arrow = lines.arrow,
                            .successor = {lines.statement.subspan(offset + lines.arrow.size()).trim_spaces()},
                            .rank = lines.rank};
  production.successor.insert(production.successor.end(), lines.continuation.begin(),
                              lines.continuation.end());

  SourceSpan& last_line = production.successor.back();
  if (left.size() > 1 && left.text.starts_with(U'(') && last_line.text.ends_with(U')')) {
    left = left.subspan(1).trim_spaces();
    last_line = last_line.first(last_line.size() - 1).trim_spaces();
  }
  production.weight = extract_trailing_weight(last_line);
  if (const auto weight = extract_arrow_weight(left)) production.set_weight(*weight);
  split_left_side(left, production);
  if (lines.continuation.empty()) {
    const SourceSpan word = last_line.strip_quotes();
    production.has_ambiguous_quotes =
        word.size() < last_line.size() && lines.arrow.text != U":" && !left.contains_any(U"\"'");
    last_line = word;
  }
  return production;
}

void ProductionText::set_weight(const SourceSpan& text) {
  if (weight) weight->throw_error("this rule has two weights");
  weight = text;
}

}  // namespace frond::lsys
