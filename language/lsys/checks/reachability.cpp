#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "language/analysis/grammar_traits.hpp"
#include "language/grammar/grammar.hpp"
#include "language/lsys/checks/checks.hpp"
#include "language/lsys/parser/turtle_table.hpp"
#include "language/lsys/parser/word_parser.hpp"

namespace frond::lsys {
namespace {

// Indexed by symbol: the line of a word that contains it, or 0 if none does.
using SymbolLines = std::vector<std::uint32_t>;

bool is_interpretation(const ParsedProduction& parsed) {
  return parsed.section == ProductionSection::interpretation;
}

// Adds to `lines` the symbols reachable in up to `max_passes` passes: of the interpretation productions if
// `for_interpretation` is set, otherwise of all the others.
SymbolLines extend_reachable_symbols(SymbolLines lines, std::span<const ParsedProduction> productions,
                                     bool for_interpretation, std::size_t max_passes) {
  std::vector<std::vector<const ModuleTokens*>> successors(lines.size());
  for (const ParsedProduction& parsed : productions) {
    if (is_interpretation(parsed) == for_interpretation)
      successors[parsed.production.predecessor].push_back(&parsed.successor);
  }
  for (std::size_t pass = 0; pass < std::min(max_passes, lines.size()); ++pass) {
    const SymbolLines previous = lines;
    for (std::size_t symbol = 0; symbol < lines.size(); ++symbol) {
      if (previous[symbol] == 0) continue;
      for (const ModuleTokens* word : std::exchange(successors[symbol], {})) {
        for (const ModuleToken& token : *word) {
          if (lines[token.symbol] == 0) lines[token.symbol] = token.position.line;
        }
      }
    }
    if (lines == previous) break;
  }
  return lines;
}

// Returns the symbols of any generation, before interpretation.
SymbolLines find_derived_symbols(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                                 const Grammar& grammar) {
  SymbolLines lines(grammar.alphabet.size());
  for (const ModuleToken& token : axiom) lines[token.symbol] = token.position.line;
  return extend_reachable_symbols(lines, productions, false, max_alphabet_size);
}

struct UnsupportedCommand {
  std::u32string_view symbols;
  std::string_view description;
};

constexpr std::array unsupported_commands{UnsupportedCommand{U"~", "places a surface or turns at random"},
                                          UnsupportedCommand{U"*", "rolls or stands for nothing"},
                                          UnsupportedCommand{U"?", "sets the width or asks for the position"},
                                          UnsupportedCommand{U",;", "sets the colour or the angle"},
                                          UnsupportedCommand{U"_<>", "scales the step"},
                                          UnsupportedCommand{U"@", "scales the step or begins a command"}};

using SymbolSet = std::bitset<max_alphabet_size>;

// Returns, for each symbol, the symbols that can replace it in one pass of `productions`.
std::vector<SymbolSet> compute_successor_sets(std::span<const Production> productions,
                                              std::size_t alphabet_size) {
  std::vector<SymbolSet> successor_sets(alphabet_size);
  SymbolSet always_rewritten;
  for (const Production& production : productions) {
    for (const Symbol symbol : production.successor) successor_sets[production.predecessor].set(symbol);
    if (always_matches(production)) always_rewritten.set(production.predecessor);
  }
  for (std::size_t symbol = 0; symbol < alphabet_size; ++symbol) {
    if (!always_rewritten[symbol]) successor_sets[symbol].set(symbol);
  }
  return successor_sets;
}

// Returns a superset of the symbols that the turtle receives in any generation.
SymbolSet compute_turtle_input_symbols(const SymbolLines& derived_symbols, const Grammar& grammar) {
  const auto successor_sets = compute_successor_sets(grammar.interpretation, derived_symbols.size());
  SymbolSet reachable;
  for (std::size_t symbol = 0; symbol < derived_symbols.size(); ++symbol)
    reachable[symbol] = derived_symbols[symbol] != 0;
  for (Generation level = 0; level < grammar.interpretation_depth; ++level) {
    const SymbolSet previous = std::exchange(reachable, {});
    for (std::size_t symbol = 0; symbol < successor_sets.size(); ++symbol) {
      if (previous[symbol]) reachable |= successor_sets[symbol];
    }
  }
  return reachable;
}

class ReachabilityChecker {
 public:
  ReachabilityChecker(const ModuleTokens& axiom, std::span<const ParsedProduction> productions,
                      const Grammar& grammar)
      : productions_(productions),
        grammar_(grammar),
        alphabet_(grammar.alphabet),
        derived_symbols_(find_derived_symbols(axiom, productions, grammar)),
        interpreted_symbols_(
            extend_reachable_symbols(derived_symbols_, productions, true, grammar.interpretation_depth - 1)),
        symbols_at_any_depth_(
            extend_reachable_symbols(derived_symbols_, productions, true, max_alphabet_size)) {}

  [[nodiscard]] std::optional<std::string> find_unreachable_production() const {
    for (const ParsedProduction& parsed : productions_) {
      if (const auto symbol = find_missing_symbol(parsed)) {
        return fmt::format("{} on line {} never applies: {}", parsed.description,
                           parsed.production.position.line, explain_missing_symbol(parsed, *symbol));
      }
    }
    return std::nullopt;
  }

  // Detects an axiom that no production matches. Unlike the reachable sets, this takes adjacency into
  // account.
  [[nodiscard]] std::optional<std::string> find_fixed_point_axiom() const {
    if (grammar_.productions.empty() || !grammar_.decomposition.empty()) return std::nullopt;
    std::vector<SymbolSet> next_symbols(alphabet_.size());
    for (std::size_t index = 1; index < grammar_.axiom.size(); ++index)
      next_symbols[grammar_.axiom[index - 1]].set(grammar_.axiom[index]);
    SymbolSet in_axiom;
    for (const Symbol symbol : grammar_.axiom) in_axiom.set(symbol);
    const auto may_match = [&](const Production& production) {
      return production.predecessor_tail.empty()
                 ? in_axiom[production.predecessor]
                 : next_symbols[production.predecessor][production.predecessor_tail.front()];
    };
    if (std::ranges::any_of(grammar_.productions, may_match)) return std::nullopt;
    const auto production =
        std::ranges::find(productions_, ProductionSection::productions, &ParsedProduction::section);
    return fmt::format("{} on line {} never applies: no rule matches the axiom", production->description,
                       production->production.position.line);
  }

  // Assumes the default depth of 1. Skips successor symbols that are turtle commands, as in "[ -> [+".
  [[nodiscard]] std::optional<std::string> find_incomplete_interpretation() const {
    SymbolLines production_lines(alphabet_.size());
    for (const ParsedProduction& parsed : productions_) {
      if (is_interpretation(parsed) && !parsed.successor.empty() &&
          production_lines[parsed.production.predecessor] == 0)
        production_lines[parsed.production.predecessor] = parsed.production.position.line;
    }
    for (const ParsedProduction& parsed : productions_) {
      if (!is_interpretation(parsed)) continue;
      for (const ModuleToken& token : parsed.successor) {
        const bool is_kept =
            token.symbol == parsed.production.predecessor && parsed.production.condition.empty();
        if (production_lines[token.symbol] == 0 || alphabet_[token.symbol].command != Command::none ||
            is_kept)
          continue;
        return fmt::format(
            "the '{}' that line {} produces is not rewritten by the rule on line {}: interpretation makes "
            "one pass unless 'depth:' is set",
            alphabet_[token.symbol].name, token.position.line, production_lines[token.symbol]);
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const SymbolLines& get_reachable_symbols(const ParsedProduction& parsed) const {
    return is_interpretation(parsed) ? interpreted_symbols_ : derived_symbols_;
  }

  [[nodiscard]] std::optional<Symbol> find_missing_symbol(const ParsedProduction& parsed) const {
    for (const ModuleTokens* pattern : {&parsed.predecessor, &parsed.left, &parsed.right}) {
      for (const ModuleToken& token : *pattern) {
        // In a right context, ']' also matches the end of the word.
        const bool may_match_end =
            pattern == &parsed.right && alphabet_[token.symbol].command == Command::pop;
        if (get_reachable_symbols(parsed)[token.symbol] == 0 && !may_match_end) return token.symbol;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string explain_missing_symbol(const ParsedProduction& parsed, Symbol symbol) const {
    const SymbolInfo& symbol_info = alphabet_[symbol];
    if (symbols_at_any_depth_[symbol] != 0) {
      if (!is_interpretation(parsed))
        return fmt::format("only interpretation produces '{}', so its rule belongs under 'interpret:'",
                           symbol_info.name);
      return fmt::format("'{}' appears only after the last pass of interpretation; set 'depth:' above {}",
                         symbol_info.name, grammar_.interpretation_depth);
    }
    const SymbolLines& reachable = get_reachable_symbols(parsed);
    std::string case_hint;
    for (std::size_t other = 0; other < alphabet_.size(); ++other) {
      if (reachable[other] == 0) continue;
      const SymbolInfo& candidate = alphabet_[other];
      if (candidate.name == symbol_info.name)
        return describe_parameter_mismatch(symbol_info, candidate, reachable[other]);
      if (std::ranges::equal(candidate.name, symbol_info.name, {}, to_lower, to_lower))
        case_hint = fmt::format("; the '{}' on line {} differs in case", candidate.name, reachable[other]);
    }
    return fmt::format("the axiom never leads to '{}'{}", symbol_info.name, case_hint);
  }

  std::span<const ParsedProduction> productions_;
  const Grammar& grammar_;
  std::span<const SymbolInfo> alphabet_;
  SymbolLines derived_symbols_;       // in any generation
  SymbolLines interpreted_symbols_;   // in the input of any interpretation pass
  SymbolLines symbols_at_any_depth_;  // likewise, with unlimited passes
};

}  // namespace

void note_unreachable_productions(const StatementTable& statements, const ModuleTokens& axiom,
                                  std::span<const ParsedProduction> productions, const Grammar& grammar,
                                  std::vector<std::string>& notes) {
  const ReachabilityChecker checker(axiom, productions, grammar);
  auto note = checker.find_unreachable_production();
  if (!note) note = checker.find_fixed_point_axiom();
  if (!note) note = find_impossible_context(productions, grammar);
  if (!note && statements.find_setting(Key::depth) == nullptr)
    note = checker.find_incomplete_interpretation();
  if (note) notes.push_back(std::move(*note));
}

std::optional<Diagnostic> find_unsupported_command(const ModuleTokens& axiom,
                                                   std::span<const ParsedProduction> productions,
                                                   const Grammar& grammar, const TurtleTable& turtle_table,
                                                   std::span<const SymbolEntry> symbol_entries) {
  const SymbolSet turtle_input_symbols =
      compute_turtle_input_symbols(find_derived_symbols(axiom, productions, grammar), grammar);
  for (std::size_t symbol = 0; symbol < symbol_entries.size(); ++symbol) {
    if (!turtle_input_symbols[symbol] || grammar.alphabet[symbol].command != Command::none) continue;
    const SourceSpan& name = symbol_entries[symbol].name;
    const auto* const unsupported = std::ranges::find_if(
        unsupported_commands,
        [&](const UnsupportedCommand& candidate) { return is_one_of(name.peek(0), candidate.symbols); });
    if (unsupported == unsupported_commands.end() || turtle_table.contains(name.text) ||
        std::ranges::count(grammar.productions, symbol, &Production::predecessor) > 0 ||
        std::ranges::count(grammar.decomposition, symbol, &Production::predecessor) > 0) {
      continue;
    }
    return Diagnostic{
        name.position,
        fmt::format("cannot draw {}: in other programs it {}, and this turtle has no such command",
                    quote_text(name.text), unsupported->description)};
  }
  return std::nullopt;
}

}  // namespace frond::lsys
