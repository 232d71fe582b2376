#include "kernels/roles/symbol_roles.hpp"

#include "kernels/runtime/layouts.h"
#include "language/analysis/grammar_traits.hpp"

namespace frond {

BracketCheck get_bracket_check(const Grammar& grammar) {
  return preserves_bracket_balance(grammar) ? BracketCheck::unnecessary : BracketCheck::required;
}

std::uint8_t get_bracket_role(Command command) {
  if (command == Command::push) return layout::role_opens;
  return command == Command::pop ? layout::role_closes : 0;
}

std::vector<std::uint8_t> make_command_roles(const Grammar& grammar, Command command,
                                             std::uint8_t common_role) {
  std::vector<std::uint8_t> roles;
  roles.reserve(grammar.alphabet.size());
  for (const SymbolInfo& symbol_info : grammar.alphabet) {
    roles.push_back(common_role | (symbol_info.command == command ? std::uint8_t{layout::role_acts}
                                                                  : get_bracket_role(symbol_info.command)));
  }
  return roles;
}

std::vector<std::uint8_t> make_context_roles(const Grammar& grammar) {
  std::vector<std::uint8_t> roles;
  roles.reserve(grammar.alphabet.size());
  for (const SymbolInfo& symbol_info : grammar.alphabet) {
    roles.push_back(get_bracket_role(symbol_info.command) | layout::role_emits |
                    (symbol_info.is_ignored ? layout::role_ignored : layout::role_acts));
  }
  return roles;
}

}  // namespace frond
