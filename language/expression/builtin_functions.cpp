#include "language/expression/builtin_functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "language/source/number_format.hpp"

namespace frond {
namespace {

struct BuiltinCall {
  const SourceSpan& text;
  std::span<const FoldedExpression> arguments;
  ExpressionCompiler& compiler;

  const FoldedExpression& operator[](std::size_t index) const { return arguments[index]; }
  [[nodiscard]] FoldedExpression fold(Operation operation, const auto&... operands) const {
    return compiler.fold_operands(operation, operands...);
  }
  [[nodiscard]] FoldedExpression make_random_sample() const {
    return {.code = {{op_random, ++compiler.random_call_count}}};
  }
};

FoldedExpression lower_clamp(const BuiltinCall& call) {
  return call.fold(op_min, call.fold(op_max, call[0], call[1]), call[2]);
}

FoldedExpression lower_random(const BuiltinCall& call) {
  FoldedExpression sample = call.make_random_sample();
  if (call.arguments.empty()) return sample;
  if (call.arguments.size() == 1) return call.fold(op_multiply, call[0], sample);
  return call.fold(op_add, call.fold(op_multiply, call.fold(op_subtract, call[1], call[0]), sample), call[0]);
}

FoldedExpression lower_random_at(const BuiltinCall& call) {
  const double random_index = call[0].constant.value_or(0);
  if (random_index < 1 || random_index > UINT32_MAX || random_index != std::floor(random_index))
    call.text.throw_error("'random_at' takes a constant integer from 1");
  return {.code = {{op_random, static_cast<std::uint32_t>(random_index)}}};
}

// The Box-Muller transform. A sample u is in [0, 1), so it takes log(1 - u).
FoldedExpression lower_normal(const BuiltinCall& call) {
  const FoldedExpression logarithm =
      call.fold(op_log, call.fold(op_subtract, make_constant_expression(1), call.make_random_sample()));
  const FoldedExpression radius =
      call.fold(op_sqrt, call.fold(op_multiply, logarithm, make_constant_expression(-2)));
  const FoldedExpression cosine =
      call.fold(op_cos, call.fold(op_multiply, call.make_random_sample(), make_constant_expression(360)));
  return call.fold(op_add, call.fold(op_multiply, call.fold(op_multiply, radius, cosine), call[1]), call[0]);
}

// Either one `operation`, or a call that `lower_call` expands.
struct BuiltinFunction {
  std::u32string_view name;
  std::uint8_t argument_count;
  Operation operation;
  FoldedExpression (*lower_call)(const BuiltinCall&) = nullptr;
};

constexpr auto builtin_functions = std::to_array<BuiltinFunction>({
    {U"abs", 1, op_abs},
    {U"fabs", 1, op_abs},
    {U"sign", 1, op_sign},
    {U"floor", 1, op_floor},
    {U"ceil", 1, op_ceil},
    {U"round", 1, op_round},
    {U"trunc", 1, op_trunc},
    {U"sqrt", 1, op_sqrt},
    {U"exp", 1, op_exp},
    {U"log", 1, op_log},
    {U"ln", 1, op_log},
    {U"log10", 1, op_log10},
    {U"log2", 1, op_log2},
    {U"sin", 1, op_sin},
    {U"cos", 1, op_cos},
    {U"tan", 1, op_tan},
    {U"asin", 1, op_asin},
    {U"acos", 1, op_acos},
    {U"atan", 1, op_atan},
    {U"atan2", 2, op_atan2},
    {U"pow", 2, op_power},
    {U"fmod", 2, op_remainder},
    {U"min", 2, op_min},
    {U"max", 2, op_max},
    {U"clamp", 3, {}, lower_clamp},
    {U"ran", 1, {}, lower_random},
    {U"random", 0, {}, lower_random},
    {U"random", 1, {}, lower_random},
    {U"random", 2, {}, lower_random},
    {U"nran", 2, {}, lower_normal},
    {U"random_at", 1, {}, lower_random_at},
});

}  // namespace

bool is_builtin_function(std::u32string_view name) {
  return std::ranges::count(builtin_functions, name, &BuiltinFunction::name) > 0;
}

std::u32string_view get_function_name(Operation operation) {
  return std::ranges::find(builtin_functions, operation, &BuiltinFunction::operation)->name;
}

SyntaxNode make_call_node(const SourceSpan& name, std::size_t argument_count) {
  std::vector<std::size_t> argument_counts;
  for (const BuiltinFunction& function : builtin_functions) {
    if (function.name != name.text) continue;
    if (function.argument_count == argument_count) {
      return {.operation = function.operation,
              .index = static_cast<std::uint32_t>(&function - builtin_functions.data()),
              .operand_count = function.argument_count,
              .kind = function.lower_call == nullptr ? NodeKind::operation : NodeKind::call};
    }
    argument_counts.push_back(function.argument_count);
  }
  name.throw_error(fmt::format(
      "{} takes {}, not {}", quote_text(name.text),
      format_with_noun(fmt::to_string(fmt::join(argument_counts, " or ")), "argument"), argument_count));
}

FoldedExpression lower_builtin_call(const SyntaxNode& node, std::span<FoldedExpression> arguments,
                                    ExpressionCompiler& compiler, const SourceSpan& call_text) {
  return builtin_functions.at(node.index).lower_call({call_text, arguments, compiler});
}

}  // namespace frond
