#include "language/cpfg/cpfg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "language/cpfg/lowering/lowering.hpp"
#include "language/cpfg/preprocessor/preprocessor.hpp"
#include "language/source/diagnostic.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::cpfg {
namespace {

// The result of detecting cpfg and the related formats lpfg and L-Py.
struct DetectedDialect {
  bool has_cpfg_header = false;  // "Lsystem: 1"
  // An error at the first line of lpfg C++ or L-Py Python, neither of which is supported.
  std::optional<Diagnostic> foreign_code_error;
};

constexpr auto python_line_prefixes = std::to_array<std::u32string_view>(
    {U"import ", U"def ", U"produce ", U"nproduce ", U"extern(", U"__lpy_code_version__"});

bool is_unicode_space(char32_t character) { return normalise_character(character) == U' '; }

SourceSpan strip_indentation(SourceSpan line) {
  return line.subspan(
      static_cast<std::size_t>(std::ranges::find_if_not(line.text, is_unicode_space) - line.text.begin()));
}

// The text after `key` and its colon, if `line` starts with them.
std::optional<SourceSpan> find_key_value(const SourceSpan& line, std::u32string_view key) {
  if (!starts_with_ignoring_case(line.text, key)) return std::nullopt;
  const SourceSpan rest = strip_indentation(line.subspan(key.size()));
  return rest.peek(0) == U':' ? std::optional(strip_indentation(rest.subspan(1))) : std::nullopt;
}

bool is_python_line(const SourceSpan& line) {
  const auto has_prefix = [&](std::u32string_view prefix) { return line.text.starts_with(prefix); };
  return std::ranges::any_of(python_line_prefixes, has_prefix) ||
         (has_prefix(U"from ") && line.text.find(U" import ") != npos);
}

DetectedDialect detect_dialect(std::u32string_view text) {
  bool has_numeric_label = false;
  bool has_label = false;
  bool has_end = false;
  bool has_lpy_header = false;
  std::optional<Diagnostic> python_error;
  for (std::uint32_t number = 1; const auto raw_line : std::views::split(text, U'\n')) {
    const SourceSpan line = strip_indentation({{raw_line.begin(), raw_line.end()}, {number++, 1}});
    if (line.text.starts_with(U"#include") && line.text.find(U"lpfgall.h") != npos) {
      return {false, Diagnostic{line.position, "this is an lpfg model, and frond does not run its C++"}};
    }
    auto label = find_key_value(line, U"lsystem");
    if (!label) label = find_key_value(line, U"ring lsystem");
    has_label |= label.has_value();
    has_numeric_label |= label && is_digit(label->peek(0));
    has_end |= starts_with_ignoring_case(line.text, U"endlsystem");
    has_lpy_header |= line.text.starts_with(U"production:");
    if (!python_error && is_python_line(line)) {
      python_error = {line.position, "this is an L-Py model, and frond does not run its Python"};
    }
  }
  if (has_lpy_header && !has_numeric_label) return {false, python_error};
  return {has_numeric_label || (has_label && has_end), std::nullopt};
}

std::string replace_extension(const ReadOptions& options, std::string_view extension) {
  return options.file_name.substr(0, options.file_name.rfind('.')).append(extension);
}

std::optional<std::string> load_file_with_extension(const ReadOptions& options, std::string_view extension) {
  return options.file_name.empty() ? std::nullopt
                                   : options.load_auxiliary_file(replace_extension(options, extension));
}

std::string quote_name(const std::string& name) {
  return fmt::format("'{}'", to_printable(decode_text(name)));
}

ViewSettings load_view_settings(const ReadOptions& options, ConstantTable& constant_table, NoteList& notes) {
  const std::string name = replace_extension(options, ".v");
  const std::optional<std::string> bytes = load_file_with_extension(options, ".v");
  if (!bytes) {
    notes.add_note(fmt::format("there is no view file{}, so the angle is 45 degrees unless one is given",
                               options.file_name.empty() ? "" : ' ' + quote_name(name)));
    return {};
  }
  return parse_view_file(preprocess_text(*bytes, name, options, constant_table, notes).text, notes);
}

std::optional<std::string> load_colour_map(const ReadOptions& options, NoteList& notes) {
  std::optional<std::string> bytes = load_file_with_extension(options, ".map");
  if (bytes && bytes->size() != colour_map_bytes) {
    notes.add_note(fmt::format("{} is not used: cpfg's colour maps have {} bytes",
                               quote_name(replace_extension(options, ".map")), colour_map_bytes));
    bytes.reset();
  }
  return bytes;
}

}  // namespace

bool matches_format(std::string_view bytes) {
  const DetectedDialect dialect = detect_dialect(decode_text(bytes));
  return dialect.has_cpfg_header || dialect.foreign_code_error;
}

ParseResult read_grammar(std::string_view bytes, const ReadOptions& options) {
  if (const auto foreign_code_error = detect_dialect(decode_text(bytes)).foreign_code_error)
    throw GrammarError(*foreign_code_error);
  NoteList notes;
  ConstantTable constant_table;
  const PreprocessedText source = preprocess_text(bytes, "", options, constant_table, notes);
  ParsedModel model = parse_model(source.text, notes);
  const Alphabet alphabet(model);

  Grammar grammar;
  grammar.generations = model.derivation_length;
  grammar.seed = model.seed.value_or(0);
  const ViewSettings view = load_view_settings(options, constant_table, notes);
  for (const auto& [name, value] : options.constants) {
    if (!constant_table.indices.contains(name))
      throw GrammarError({{}, fmt::format("the model has no '#define' for {}", quote_name(name))});
  }
  grammar.constants = std::move(constant_table.constants);
  grammar.uniforms = std::move(model.uniforms);
  grammar.setting_trees = view.setting_trees;
  grammar.setting_trees.merge(model.setting_trees);
  lower_productions(model, alphabet, grammar, notes);
  lower_turtle_commands(model, alphabet, view, grammar, notes);
  RenderSettings render_settings = lower_render_settings(view, load_colour_map(options, notes), grammar);
  return {std::move(grammar), notes.get_notes(), "", std::move(render_settings)};
}

}  // namespace frond::cpfg
