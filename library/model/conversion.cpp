#include "library/model/model.hpp"

#include <fmt/format.h>

#include <utility>

#include "language/lsys/source_editor.hpp"
#include "language/printer/printer.hpp"
#include "language/reader/reader.hpp"
#include "language/source/text_decoding.hpp"

namespace frond {
namespace {

// Applies no defaults: a setting that neither `source` nor `overrides` specifies stays unset in the output.
ParseResult parse_with_overrides(const Source& source, const Overrides& overrides) {
  ParseResult parse_result = parse_source(source, overrides);
  Grammar& grammar = parse_result.grammar;
  if (overrides.generations) grammar.generations = overrides.generations;
  if (overrides.angle_degrees) grammar.angle_degrees = overrides.angle_degrees;
  // An overridden setting no longer depends on named constants.
  std::erase_if(grammar.setting_trees, [&](const auto& entry) {
    using enum NumericSetting;
    return (entry.first == generations && overrides.generations) ||
           (entry.first == angle && overrides.angle_degrees) || (entry.first == seed && overrides.seed) ||
           ((entry.first == azimuth || entry.first == elevation) && overrides.orbit);
  });
  return parse_result;
}

}  // namespace

ConversionResult convert_source(const Source& source, const Overrides& overrides) {
  const ParseResult parse_result = parse_with_overrides(source, overrides);
  const std::string file_name = source.path ? source.path->filename().string() : source.name;
  try {
    return {print_grammar(parse_result, parse_result.entry_name.empty()
                                            ? file_name
                                            : parse_result.entry_name + ", from " + file_name),
            parse_result.notes};
  } catch (const GrammarError& error) {
    throw make_source_error(source, error.get_diagnostic());
  }
}

std::u32string apply_overrides_to_text(const Source& source, const Overrides& overrides) {
  if (!is_lsys(source.bytes)) return decode_text(convert_source(source, overrides).text);
  using lsys::Key;
  std::u32string text = decode_text(source.bytes);
  const auto set_key = [&](Key key, std::string_view value) {
    text = lsys::update_setting(std::move(text), key, value);
  };
  if (overrides.generations) set_key(Key::generations, std::to_string(*overrides.generations));
  if (overrides.angle_degrees) set_key(Key::angle, fmt::format("{}", *overrides.angle_degrees));
  if (overrides.seed) set_key(Key::seed, std::to_string(*overrides.seed));
  if (overrides.colouring) set_key(Key::colour_by, lsys::format_colouring(*overrides.colouring));
  if (overrides.orbit) set_key(Key::orbit, lsys::format_orbit(*overrides.orbit));
  if (overrides.view) set_key(Key::view, *overrides.view ? format_view(**overrides.view) : "");
  if (overrides.constants.empty()) return text;
  for (const Constant& constant : parse_source(source, overrides).grammar.constants) {
    if (overrides.constants.contains(constant.name)) text = lsys::update_constant(std::move(text), constant);
  }
  return text;
}

}  // namespace frond
