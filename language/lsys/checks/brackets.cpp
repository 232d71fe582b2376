#include <fmt/format.h>

#include <optional>
#include <string_view>

#include "language/analysis/grammar_traits.hpp"
#include "language/lsys/checks/checks.hpp"

namespace frond::lsys {
namespace {

struct UnmatchedBracket {
  ModuleToken bracket;
  std::string_view owner_description;
};

// Summarises the opening (or closing) brackets that are unmatched within their own word.
struct UnmatchedSummary {
  std::optional<UnmatchedBracket> first_unmatched;
  bool has_deleted_bracket = false;

  // Skips the first `inherited_count` brackets: a production such as "] -> ]-" only copies its predecessor's.
  void add_brackets(const ModuleTokens& brackets, std::size_t inherited_count,
                    std::string_view owner_description) {
    has_deleted_bracket |= brackets.size() < inherited_count;
    if (!first_unmatched && brackets.size() > inherited_count)
      first_unmatched = UnmatchedBracket{brackets[inherited_count], owner_description};
  }
};

struct WordSummary {
  UnmatchedSummary open;
  UnmatchedSummary close;
};

// The axiom's unmatched ']' all precede its unclosed '[', so only a production can supply a match for either.
std::optional<UnmatchedBracket> find_unmatchable_bracket(
    const UnmatchedSummary& in_axiom, const UnmatchedSummary& in_productions,
    const UnmatchedSummary& counterparts_in_axiom, const UnmatchedSummary& counterparts_in_productions) {
  if (in_productions.has_deleted_bracket || counterparts_in_productions.first_unmatched) return std::nullopt;
  if (in_axiom.first_unmatched || counterparts_in_axiom.first_unmatched) return in_axiom.first_unmatched;
  return in_productions.first_unmatched;
}

struct UnmatchableBrackets {
  std::optional<UnmatchedBracket> unopened;
  std::optional<UnmatchedBracket> unclosed;
};

// Matches one kind of pair: brackets and braces nest independently.
UnmatchableBrackets match_brackets(Command open_command, Command close_command, const ModuleTokens& axiom,
                                   std::span<const ParsedProduction> productions, const Grammar& grammar) {
  const auto add_word = [&](WordSummary& summary, const ModuleTokens& predecessor, const ModuleTokens& word,
                            std::string_view owner_description) {
    ModuleTokens opens;
    ModuleTokens closes;
    for (const ModuleToken& token : word) {
      const Command command = grammar.alphabet[token.symbol].command;
      if (command == open_command) opens.push_back(token);
      if (command == close_command) opens.empty() ? closes.push_back(token) : opens.pop_back();
    }
    const BracketBalance inherited =
        compute_bracket_balance(grammar, to_symbols(predecessor), open_command, close_command);
    summary.open.add_brackets(opens, inherited.unmatched_opens, owner_description);
    summary.close.add_brackets(closes, inherited.unmatched_closes, owner_description);
  };
  WordSummary in_axiom;
  WordSummary in_productions;
  add_word(in_axiom, {}, axiom, "the axiom");
  for (const ParsedProduction& production : productions)
    add_word(in_productions, production.predecessor, production.successor, production.description);
  return {find_unmatchable_bracket(in_axiom.close, in_productions.close, in_axiom.open, in_productions.open),
          find_unmatchable_bracket(in_axiom.open, in_productions.open, in_axiom.close, in_productions.close)};
}

}  // namespace

void check_brackets(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                    const Grammar& grammar, std::vector<std::string>& notes) {
  const UnmatchableBrackets branches =
      match_brackets(Command::push, Command::pop, axiom, productions, grammar);
  if (const auto unmatched = branches.unopened) {
    unmatched->bracket.throw_error(fmt::format("unmatched '{}': no branch is open here",
                                               grammar.alphabet[unmatched->bracket.symbol].name));
  }
  if (const auto unmatched = branches.unclosed) {
    const Symbol symbol = unmatched->bracket.symbol;
    const SourcePosition position = unmatched->bracket.position;
    notes.push_back(fmt::format("the '{}' at line {}, column {} is never closed",
                                grammar.alphabet[symbol].name, position.line, position.column));
  }

  const UnmatchableBrackets polygons =
      match_brackets(Command::open_polygon, Command::close_polygon, axiom, productions, grammar);
  if (const auto unmatched = polygons.unopened) {
    unmatched->bracket.throw_error(
        fmt::format("unmatched '}}' in {}: no polygon is open here", unmatched->owner_description));
  }
  if (const auto unmatched = polygons.unclosed) {
    unmatched->bracket.throw_error(
        fmt::format("{} opens a polygon that is never closed with '}}'", unmatched->owner_description));
  }
}

}  // namespace frond::lsys
