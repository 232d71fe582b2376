#include "language/lsys/syntax/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

namespace frond::lsys {
namespace {

struct KeyAlias {
  std::u32string_view name;
  Key key;
  Dialect dialect = Dialect::lsys;
};

// Matched in order, so a multi-word name precedes the name that is its first word.
constexpr auto key_aliases = std::to_array<KeyAlias>({
    {U"axiom", Key::axiom},
    {U"start", Key::axiom},
    {U"premise", Key::axiom, Dialect::houdini},
    {U"ω", Key::axiom},
    {U"Ω", Key::axiom},
    {U"w", Key::axiom},
    {U"generations", Key::generations},
    {U"iterations", Key::generations},
    {U"iters", Key::generations},
    {U"order", Key::generations},
    {U"derivation length", Key::generations},
    {U"n", Key::generations},
    {U"angle", Key::angle},
    {U"δ", Key::angle},
    {U"Δ", Key::angle},
    {U"θ", Key::angle},
    {U"left angle", Key::angle, Dialect::inkscape},
    {U"right angle", Key::right_angle},
    {U"step length", Key::step},
    {U"seed", Key::seed},
    {U"depth", Key::depth},
    {U"draw", Key::draw},
    {U"move", Key::move},
    {U"variables", Key::variables},
    {U"var", Key::variables},
    {U"alphabet", Key::variables},
    {U"constants", Key::constants},
    {U"const", Key::constants},
    {U"title", Key::title},
    {U"name", Key::title},
    {U"production rules", Key::rules},
    {U"productions", Key::rules},
    {U"production", Key::rules},
    {U"rules", Key::rules},
    {U"rule", Key::rules},
    {U"interpret", Key::interpret},
    {U"interpretation", Key::interpret},
    {U"homomorphism", Key::interpret},
    {U"endlsystem", Key::end},
    {U"decompose", Key::decompose},
    {U"decomposition", Key::decompose},
    {U"maximum depth", Key::depth},
    {U"define", Key::define},
    {U"#define", Key::define},
    {U"modules", Key::modules},
    {U"module", Key::modules},
    {U"ignore", Key::ignore},
    {U"#ignore", Key::ignore},
    {U"context ignore", Key::ignore},
    {U"consider", Key::consider},
    {U"#consider", Key::consider},
    {U"tropism", Key::tropism},
    {U"step factor", Key::step_factor},
    {U"width factor", Key::width_factor},
    {U"width unit", Key::width_unit},
    {U"widest", Key::widest},
    {U"line width", Key::line_width},
    {U"palette", Key::palette},
    {U"background", Key::background},
    {U"colour by", Key::colour_by},
    {U"color by", Key::colour_by},
    {U"orbit", Key::orbit},
    {U"view", Key::view},
    {U"turtle", Key::turtle},
    {U"printed", Key::printed},
    {U"rank", Key::rank},
    {U"readings", Key::readings},
    {U"bending", Key::bending},
    {U"initial heading", Key::initial_heading},
    {U"initial step", Key::initial_step},
    {U"initial width", Key::initial_width},
    {U"initial colour", Key::initial_colour},
    {U"initial color", Key::initial_colour},
    {U"undrawable", Key::undrawable},
    {U"#include", Key::unsupported},
    {U"table", Key::unsupported},
    {U"starteach", Key::unsupported},
    {U"endeach", Key::unsupported},
});

// These key names also occur in titles and as module names.
bool requires_colon(Key key) {
  return has_whole_line_value(key) || key == Key::rank || key == Key::readings || key == Key::bending ||
         key == Key::view || key == Key::line_width;
}

// Returns the setting if `statement` starts with `alias` and a ':', a '=' or a space.
std::optional<Setting> match_key_alias(const SourceSpan& statement, const KeyAlias& alias) {
  const bool is_single_letter = alias.name.size() == 1;
  const bool has_name = is_single_letter ? statement.text.starts_with(alias.name)
                                         : starts_with_ignoring_case(statement.text, alias.name);
  if (!has_name) return std::nullopt;

  const SourceSpan after_name = statement.subspan(alias.name.size());
  const SourceSpan rest = after_name.trim_spaces();
  if (rest.text.starts_with(U"=>") || rest.text.starts_with(U"==>")) return std::nullopt;
  if (requires_colon(alias.key) && rest.peek(0) != U':') return std::nullopt;
  const SourceSpan name = statement.first(alias.name.size());
  if (is_one_of(rest.peek(0), U":="))
    return Setting{alias.key, alias.dialect, name, rest.subspan(1).trim_spaces(), rest.peek(0)};
  // "Rules for a fern" is a title.
  const bool has_space_separator = after_name.peek(0) == U' ' && !is_heading(alias.key);
  if (is_single_letter || (!rest.empty() && !has_space_separator)) return std::nullopt;
  return Setting{alias.key, alias.dialect, name, rest};
}

}  // namespace

std::optional<Setting> match_setting(const SourceSpan& statement) {
  const char32_t first_character = to_lower(statement.peek(0));
  for (const KeyAlias& alias : key_aliases) {
    if (alias.name.front() != first_character) continue;  // fast path: called several times per line
    if (const auto setting = match_key_alias(statement, alias)) return setting;
  }
  return std::nullopt;
}

void Setting::throw_value_error(std::string_view expected, std::string_view reason) const {
  const std::string actual_suffix = value.empty() ? "" : ", not " + quote_text(value.text);
  value.throw_error(fmt::format("{} takes {}{}{}{}", quote_text(name.text), expected, actual_suffix,
                                reason.empty() ? "" : ": ", reason));
}

std::u32string_view get_canonical_name(Key key) {
  return std::ranges::find(key_aliases, key, &KeyAlias::key)->name;
}

bool has_symbol_value(Key key) {
  return key == Key::axiom || key == Key::draw || key == Key::move || key == Key::ignore ||
         key == Key::consider || key == Key::variables || key == Key::constants || key == Key::title;
}

bool has_whole_line_value(Key key) {
  return key == Key::turtle || key == Key::printed || key == Key::undrawable;
}

bool is_heading(Key key) {
  return key == Key::rules || key == Key::decompose || key == Key::interpret || key == Key::end;
}

}  // namespace frond::lsys
