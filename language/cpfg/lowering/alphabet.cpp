#include "language/cpfg/lowering/alphabet.hpp"

#include <fmt/format.h>

#include <utility>

namespace frond::cpfg {
namespace {

// "@T" is the prefix of several longer commands, and is tracked so that messages can name them.
std::string get_prefix_after(const std::string& prefix, ModuleSignature signature) {
  const std::string command = prefix + signature.name;
  return command == "@" || command == "@T" ? command : "";
}

std::multimap<ModuleSignature, const ParsedProduction*> index_productions(const Section& section) {
  std::multimap<ModuleSignature, const ParsedProduction*> index;
  if (section.depth == 0) return index;
  for (const ParsedProduction& production : section.productions) {
    index.emplace(production.predecessor.front().signature, &production);
  }
  return index;
}

bool is_spline_module(const ParsedModule& parsed_module) {
  return parsed_module.get_name() == '{' && !parsed_module.arguments.empty() &&
         get_constant(parsed_module.arguments.front()) != 0.0F;
}

}  // namespace

std::string ModuleVariant::get_next_prefix() const { return get_prefix_after(prefix, signature); }

Alphabet::Alphabet(const ParsedModel& model) {
  add_word(model.axiom, "");
  const ProductionIndex growth_index = index_productions(model.growth);
  const ProductionIndex decomposition_index = index_productions(model.decomposition);
  for (std::size_t symbol = 0; symbol < variants_.size(); ++symbol) {
    add_successors(model.growth, growth_index, static_cast<Symbol>(symbol));
    add_successors(model.decomposition, decomposition_index, static_cast<Symbol>(symbol));
  }
  // The output of the last level is not rewritten: consider the "o" of "o(r) --> @o(r)".
  const ProductionIndex homomorphism_index = index_productions(model.homomorphism);
  std::size_t symbol = 0;
  for (Generation level = 0; level < model.homomorphism.depth; ++level) {
    for (const std::size_t known_count = variants_.size(); symbol < known_count; ++symbol) {
      add_successors(model.homomorphism, homomorphism_index, static_cast<Symbol>(symbol));
    }
  }
}

std::string Alphabet::add_word(const ParsedWord& word, std::string prefix) {
  for (const ParsedModule& parsed_module : word) {
    const auto [entry, is_new] =
        symbols_.try_emplace({parsed_module.signature, prefix}, static_cast<Symbol>(variants_.size()));
    if (is_new) variants_.push_back({parsed_module.signature, prefix, parsed_module.location});
    if (variants_.size() > max_alphabet_size) {
      parsed_module.location.throw_error(
          fmt::format("a model may have {} different modules", max_alphabet_size));
    }
    ModuleVariant& variant = variants_[entry->second];
    if (is_spline_module(parsed_module) && !std::exchange(variant.is_spline, true))
      variant.location = parsed_module.location;
    prefix = variant.get_next_prefix();
  }
  return prefix;
}

void Alphabet::add_successors(const Section& section, const ProductionIndex& index, Symbol symbol) {
  reachable_.emplace(&section, symbol);
  const ModuleVariant first_variant = variants_[symbol];
  for (auto [entry, end] = index.equal_range(first_variant.signature); entry != end; ++entry) {
    const ParsedProduction& production = *entry->second;
    std::string next_prefix = first_variant.prefix;
    for (const ParsedModule& parsed_module : production.predecessor)
      next_prefix = get_prefix_after(next_prefix, parsed_module.signature);
    if (add_word(production.successor, first_variant.prefix) != next_prefix && !split_command_location_)
      split_command_location_ = production.location;
  }
}

Symbols Alphabet::find_variants(ModuleSignature signature) const {
  Symbols found;
  for (auto entry = symbols_.lower_bound({signature, ""});
       entry != symbols_.end() && entry->first.first == signature; ++entry) {
    found.push_back(entry->second);
  }
  return found;
}

Symbols Alphabet::encode_word(const ParsedWord& word, std::string prefix) const {
  Symbols symbols;
  for (const ParsedModule& parsed_module : word) {
    symbols.push_back(symbols_.at({parsed_module.signature, prefix}));
    prefix = get_prefix_after(prefix, parsed_module.signature);
  }
  return symbols;
}

}  // namespace frond::cpfg
