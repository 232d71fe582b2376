#include "language/analysis/constant_modules.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"

namespace frond {

bool has_constant_arguments(const Grammar& grammar) {
  const auto are_constant = [](const std::vector<Expression>& arguments) {
    return std::ranges::all_of(arguments, is_constant);
  };
  return are_constant(grammar.axiom_arguments) && !grammar.has_production([&](const Production& production) {
    return !are_constant(production.arguments);
  });
}

ConstantModuleTable build_module_table(const Grammar& grammar) {
  ConstantModuleTable table;
  std::vector<std::map<float, ModuleId>> ids(grammar.alphabet.size());  // by symbol, then argument
  const auto intern_word = [&](const Symbols& word, std::span<const Expression> arguments) {
    std::vector<ModuleId> module_ids;
    for (const Symbol symbol : word) {
      const std::size_t parameter_count = grammar.alphabet[symbol].parameter_count;
      const ConstantModule module{symbol, parameter_count > 0 ? get_constant(arguments.front()).value() : 0};
      arguments = arguments.subspan(parameter_count);
      const auto [entry, is_new] =
          ids[symbol].try_emplace(module.argument, static_cast<ModuleId>(table.modules.size()));
      if (is_new) table.modules.push_back(module);
      module_ids.push_back(entry->second);
    }
    return module_ids;
  };
  const auto intern_successor = [&](ModuleId module, const Production* production) {
    return production == nullptr ? std::vector{module}
                                 : intern_word(production->successor, production->arguments);
  };

  const std::vector<const Production*> productions =
      select_productions_by_rank(grammar.productions, grammar.alphabet.size());
  const std::vector<const Production*> interpretation =
      select_productions_by_rank(grammar.interpretation, grammar.alphabet.size());
  table.axiom = intern_word(grammar.axiom, grammar.axiom_arguments);
  for (ModuleId module = 0; module < table.modules.size(); ++module) {
    const Symbol symbol = table.modules[module].symbol;
    table.successors.push_back(intern_successor(module, productions[symbol]));
    table.interpretation.push_back(intern_successor(module, interpretation[symbol]));
  }
  return table;
}

}  // namespace frond
