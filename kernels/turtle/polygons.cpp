#include "kernels/turtle/polygons.hpp"

#include <fmt/format.h>

#include "kernels/primitives/links.hpp"
#include "kernels/primitives/scan.hpp"
#include "kernels/runtime/layouts.h"
#include "kernels/runtime/programs.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"

namespace frond {
namespace {

std::uint8_t get_polygon_role(const SymbolInfo& symbol_info) {
  if (symbol_info.command == Command::open_polygon) return layout::role_opens | layout::role_acts;
  if (symbol_info.command == Command::close_polygon) return layout::role_closes | layout::role_emits;
  return symbol_info.command == Command::vertex || symbol_info.is_edge ? layout::role_acts : 0;
}

// Reports the first production that has an unmatched `brace`.
[[noreturn]] void throw_unmatched_brace_error(const Grammar& grammar, Command brace) {
  const bool is_unclosed = brace == Command::open_polygon;
  const char* const description =
      is_unclosed ? "opens a polygon that is never closed" : "closes a polygon that is not open";
  for (const std::vector<Production>* productions :
       {&grammar.productions, &grammar.decomposition, &grammar.interpretation}) {
    for (const Production& production : *productions) {
      const BracketBalance nesting = compute_bracket_balance(grammar, production.successor,
                                                             Command::open_polygon, Command::close_polygon);
      if ((is_unclosed ? nesting.unmatched_opens : nesting.unmatched_closes) == 0) continue;
      throw GrammarError(
          {production.position,
           fmt::format("the rule for '{}' {}", grammar.alphabet[production.predecessor].name, description)});
    }
  }
  throw GrammarError(
      {grammar.axiom_position, fmt::format("the word that grows from this axiom {}", description)});
}

}  // namespace

PolygonLayout compute_polygon_layout(DeviceContext& device, const Grammar& grammar,
                                     const Buffer<Symbol>& word, const SymbolHistogram& histogram) {
  const std::uint64_t opened = count_command(grammar, histogram, Command::open_polygon);
  const std::uint64_t closed = count_command(grammar, histogram, Command::close_polygon);
  if (opened != closed)
    throw_unmatched_brace_error(grammar, opened > closed ? Command::open_polygon : Command::close_polygon);
  if (closed == 0) return {};
  require_linkable(word.size());

  std::vector<std::uint8_t> host_roles;
  host_roles.reserve(grammar.alphabet.size());
  for (const SymbolInfo& symbol_info : grammar.alphabet) host_roles.push_back(get_polygon_role(symbol_info));
  const Buffer<std::uint8_t> roles = device.upload(host_roles);
  PolygonLayout polygons{device.allocate<std::array<std::uint32_t, 2>>(word.size()),
                         device.allocate_zeros<std::uint64_t>(closed + 1)};
  const auto max_size = device.allocate_zeros<std::uint32_t>(1);
  static const Program program =
      make_program("polygons", {"polygons.cl", "output_staging.cl", "bracket_scan.cl"});
  try {
    scan_brackets(device, word,
                  {program,
                   2 * sizeof(std::uint32_t),
                   Stage::turtle,
                   roles,
                   {polygons.vertex_slots, polygons.starts, max_size}},
                  BracketCheck::required);
  } catch (const UnmatchedBracketError&) {
    throw_unmatched_brace_error(grammar, Command::close_polygon);
  }
  scan_exclusive(device, polygons.starts, 1, Stage::turtle);
  polygons.vertex_count = device.read_one(polygons.starts, closed);
  polygons.max_polygon_size = device.read_one(max_size, 0);
  return polygons;
}

}  // namespace frond
