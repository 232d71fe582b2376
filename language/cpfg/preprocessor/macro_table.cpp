#include "language/cpfg/preprocessor/macro_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "language/cpfg/preprocessor/limits.hpp"
#include "language/source/number_format.hpp"
#include "language/source/source_span.hpp"

namespace frond::cpfg {
namespace {

// Prevents a macro expansion from merging with adjacent text into one identifier, number or operator.
constexpr SourceCharacter token_separator{U' ', {}};

// As in C, a number token includes trailing letters, so "2N" contains no macro name.
std::size_t get_token_length(CharacterSpan characters) {
  const auto character_at = [&](std::size_t offset) {
    return offset < characters.size() ? characters[offset].value : 0;
  };
  if (!is_digit(character_at(character_at(0) == U'.' ? 1 : 0)))
    return std::max<std::size_t>(get_identifier_length(characters), 1);
  std::size_t length = 1;
  while (is_digit(character_at(length)) || is_letter(character_at(length)) ||
         is_one_of(character_at(length), U"._") ||
         (is_one_of(character_at(length), U"+-") && to_lower(character_at(length - 1)) == U'e')) {
    ++length;
  }
  return length;
}

char32_t get_first_character(CharacterSpan text) { return text.empty() ? U' ' : text.front().value; }

bool is_whitespace_token(CharacterSpan text) { return is_one_of(get_first_character(text), U" \t\n"); }

MacroTokens tokenise_text(CharacterSpan characters) {
  MacroTokens tokens;
  for (; !characters.empty(); characters = characters.subspan(tokens.back().text.size())) {
    tokens.push_back({characters.first(get_token_length(characters)), characters.front().location});
  }
  return tokens;
}

// `pending` is a stack: its last element is the next token.
MacroToken pop_token(MacroTokens& pending) {
  MacroToken token = pending.back();
  pending.pop_back();
  if (token.ended_macro == nullptr) return token;
  token.ended_macro->is_expanding = false;
  return {{&token_separator, 1}, token.location, true};
}

bool starts_argument_list(const MacroTokens& pending) {
  for (const MacroToken& token : std::views::reverse(pending)) {
    if (!is_whitespace_token(token.text)) return get_first_character(token.text) == U'(';
  }
  return false;
}

}  // namespace

void MacroTable::define_macro(const std::u32string& name,
                              const std::optional<std::vector<std::u32string>>& parameters,
                              CharacterSpan body) {
  Macro macro{parameters ? std::optional(parameters->size()) : std::nullopt, tokenise_text(body)};
  char32_t previous = 0;
  for (MacroToken& token : macro.body) {
    if (previous == U'#' && get_first_character(token.text) == U'#') {
      token.location.throw_error(
          "'##' in a macro would paste tokens, which is not supported; for two widths write '# #'");
    }
    if (parameters) {
      const auto found = std::ranges::find(*parameters, to_u32string(token.text));
      if (found != parameters->end())
        token.parameter_index = static_cast<std::size_t>(found - parameters->begin());
    }
    if (previous == U'#' && token.parameter_index) {
      token.location.throw_error(
          "'#' before a macro's parameter would make a string, which is not supported");
    }
    previous = get_first_character(token.text);
  }
  macros_[name] = std::move(macro);
}

void MacroTable::count_expanded_characters(std::size_t character_count, const SourceLocation& location) {
  expanded_character_count_ += character_count;
  if (expanded_character_count_ > max_expanded_characters) {
    location.throw_error(fmt::format("macros may expand to {} characters in all", max_expanded_characters));
  }
}

Macro* MacroTable::find_expandable_macro(MacroToken& token) {
  if (token.is_unexpandable || get_identifier_length(token.text) == 0) return nullptr;
  const auto found = macros_.find(to_u32string(token.text));
  if (found == macros_.end()) return nullptr;
  token.is_unexpandable = found->second.is_expanding;
  return token.is_unexpandable ? nullptr : &found->second;
}

std::vector<MacroTokens> MacroTable::pop_arguments(const MacroToken& name, std::size_t parameter_count,
                                                   MacroTokens& pending) {
  while (is_whitespace_token(pending.back().text)) pop_token(pending);
  pop_token(pending);
  std::vector<MacroTokens> arguments(1);
  for (std::size_t depth = 0;;) {
    if (pending.empty())
      name.location.throw_error("the arguments of " + quote_text(to_u32string(name.text)) +
                                " have no closing ')'");
    MacroToken token = pop_token(pending);
    count_expanded_characters(token.text.size(), name.location);
    const char32_t character = get_first_character(token.text);
    if (character == U')' && depth-- == 0) break;
    if (character == U'(') ++depth;
    if (is_whitespace_token(token.text)) token.text = {&token_separator, 1};
    find_expandable_macro(token);  // sets is_unexpandable before the enclosing expansion ends
    if (character == U',' && depth == 0) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (parameter_count == 0 && arguments.size() == 1 &&
      std::ranges::all_of(arguments[0], is_whitespace_token, &MacroToken::text))
    return {};
  if (arguments.size() != parameter_count) {
    name.location.throw_error(
        fmt::format("the macro {} takes {}, not {}", quote_text(to_u32string(name.text)),
                    format_with_noun(format_count(parameter_count), "argument"), arguments.size()));
  }
  return arguments;
}

void MacroTable::substitute_macro(const MacroToken& name, Macro& macro, MacroTokens& pending,
                                  std::size_t depth) {
  if (depth == max_nesting_depth)
    name.location.throw_error(fmt::format("macro calls may nest {} deep", max_nesting_depth));
  std::vector<MacroTokens> arguments;
  if (macro.parameter_count) arguments = pop_arguments(name, *macro.parameter_count, pending);
  for (MacroTokens& argument : arguments) argument = expand_tokens(std::move(argument), depth + 1);

  const auto push_token = [&](MacroToken token) {
    count_expanded_characters(token.text.size(), name.location);
    token.location = name.location;
    token.is_from_expansion = true;
    pending.push_back(token);
  };
  macro.is_expanding = true;
  expanded_names_.insert(to_u32string(name.text));
  pending.push_back({.location = name.location, .ended_macro = &macro});
  for (const MacroToken& token : std::views::reverse(macro.body)) {
    if (!token.parameter_index) {
      push_token(token);
      continue;
    }
    const MacroTokens& argument = arguments[*token.parameter_index];
    push_token({{&token_separator, 1}});
    std::for_each(argument.rbegin(), argument.rend(), push_token);
    push_token({{&token_separator, 1}});
  }
  push_token({{&token_separator, 1}});
}

MacroTokens MacroTable::expand_tokens(MacroTokens pending, std::size_t depth) {
  std::ranges::reverse(pending);
  MacroTokens result;
  while (!pending.empty()) {
    MacroToken token = pop_token(pending);
    Macro* const macro = find_expandable_macro(token);
    if (macro != nullptr && (!macro->parameter_count || starts_argument_list(pending))) {
      substitute_macro(token, *macro, pending, depth);
    } else {
      result.push_back(token);
    }
  }
  return result;
}

void MacroTable::expand_text(CharacterSpan characters, SourceText& output) {
  for (const MacroToken& token : expand_tokens(tokenise_text(characters), 0)) {
    for (const SourceCharacter& character : token.text) {
      const bool is_from_source = !token.is_from_expansion && &character != &token_separator;
      output.push_back(
          {character.value, is_from_source ? character.location : token.location, character.origin});
    }
  }
}

}  // namespace frond::cpfg
