#include "language/cpfg/parser/production_parser.hpp"

#include <fmt/format.h>

#include <utility>

#include "language/grammar/grammar.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::cpfg {
namespace {

void check_module_supported(const ParsedModule& parsed_module, const Cursor& rest) {
  const bool has_parameters = rest.peek() == U'(';
  if (parsed_module.get_name() == '?' && is_one_of(rest.peek(), U"EPHLU")) {
    parsed_module.location.throw_error(fmt::format("'?{}' asks the {} for values, which is not supported",
                                                   static_cast<char>(rest.peek()),
                                                   rest.peek() == U'E' ? "environment" : "turtle"));
  }
  if (parsed_module.get_name() == '$' || (parsed_module.get_name() == '?' && has_parameters)) {
    parsed_module.location.throw_error(
        fmt::format("'{}' belongs to sub-L-systems, which are not supported{}", parsed_module.get_name(),
                    parsed_module.get_name() == '$' ? "; cpfg writes the book's '$' as '@v'" : ""));
  }
  if (has_parameters && (parsed_module.is_bracket() || parsed_module.get_name() == '%')) {
    parsed_module.location.throw_error(
        fmt::format("'{}' with parameters is not supported", parsed_module.get_name()));
  }
}

ParsedModule consume_module_name(Cursor& cursor) {
  const char32_t name = cursor.peek();
  if (name == replacement_character)
    cursor.get_location().throw_error("this is not valid UTF-8; save the file as UTF-8");
  if (name <= U' ' || name > U'~') {
    cursor.get_location().throw_error(
        fmt::format("U+{:04X} cannot name a module: cpfg's are ASCII", std::uint32_t{name}));
  }
  if (is_one_of(name, U"()*")) cursor.throw_expected_error("a module");
  ParsedModule parsed_module{{static_cast<char>(name)}, cursor.get_location()};
  cursor.skip(1);
  check_module_supported(parsed_module, cursor);
  return parsed_module;
}

template <typename ParameterCallback>
ParsedWord parse_modules(Cursor& cursor, ParameterCallback on_parameter) {
  ParsedWord modules;
  if (cursor.consume(U"*")) return modules;
  while (!cursor.is_at_end() && !is_one_of(cursor.peek(), U"<>:")) {
    ParsedModule& parsed_module = modules.emplace_back(consume_module_name(cursor));
    if (!cursor.consume(U"(")) continue;
    do {
      if (parsed_module.signature.parameter_count++ == max_parameters) {
        cursor.get_location().throw_error(fmt::format("a module may have {} parameters", max_parameters));
      }
      on_parameter(parsed_module);
    } while (cursor.consume(U","));
    cursor.expect(U")");
  }
  return modules;
}

ParsedWord parse_pattern(Cursor& cursor, Scope& scope) {
  return parse_modules(cursor, [&](const ParsedModule&) {
    if (scope.parameters.size() == max_rule_variables) {
      cursor.get_location().throw_error(
          fmt::format("a production may name {} parameters", int{max_rule_variables}));
    }
    scope.parameters.push_back(cursor.expect_identifier("a parameter's name"));
  });
}

}  // namespace

ParsedWord parse_word(Cursor& cursor, Scope& scope) {
  return parse_modules(cursor, [&](ParsedModule& parsed_module) {
    parsed_module.arguments.push_back(scope.compiler.emit_code(parse_expression(cursor, scope)));
  });
}

ParsedProduction parse_production(const LogicalLine& logical_line, Scope& scope) {
  ParsedProduction production{logical_line.get_location()};
  Cursor head = logical_line.get_head();
  production.predecessor = parse_pattern(head, scope);
  if (head.consume(U"<"))
    production.left_context = std::exchange(production.predecessor, parse_pattern(head, scope));
  if (production.predecessor.empty())
    logical_line.get_location().throw_error("this production has no predecessor");
  if (head.consume(U">")) production.right_context = parse_pattern(head, scope);
  if (head.consume(U":") && !head.consume(U"*")) {
    const FoldedExpression condition = parse_expression(head, scope);
    production.condition = condition.code;
    production.has_false_condition = condition.constant == 0.0;
  }
  if (head.peek() == U'{') head.get_location().throw_error("statement blocks are not supported");
  head.expect_end();

  Cursor body = logical_line.get_body();
  production.successor = parse_word(body, scope);
  if (body.consume(U":")) {
    const SourceLocation location = body.get_location();
    FoldedExpression weight = parse_expression(body, scope);
    if (weight.constant.value_or(0) < 0) location.throw_error("a weight cannot be negative");
    production.weight = scope.compiler.emit_code(std::move(weight));
  }
  body.expect_end();
  scope.parameters.clear();
  return production;
}

}  // namespace frond::cpfg
