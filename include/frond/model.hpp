#pragma once

// Loading and parsing grammars. Nothing here needs a device.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frond/errors.hpp"
#include "frond/render_settings.hpp"

namespace frond {

// The values of command-line options, by name without the dashes.
using OptionMap = std::map<std::string, std::string, std::less<>>;

// A grammar's text and its origin.
struct Source {
  std::string name;  // for messages
  std::string bytes;
  std::optional<std::filesystem::path> path;  // auxiliary files are read only from its directory
  OptionMap export_options{};                 // embedded beside the grammar in an exported image
};

inline constexpr const char* standard_input_name = "<stdin>";

// `argument` is a path, "-" for standard input, or the name of a bundled grammar. A file of that name takes
// precedence. Throws FileError.
Source load_source(const std::string& argument);

// For an SVG or PNG, returns the embedded grammar. Throws FileError.
Source load_file(const std::filesystem::path& path);

// In alphabetical order.
std::vector<std::string> list_bundled_names();

// Throws ArgumentError unless `name` is in list_bundled_names().
Source load_bundled_source(const std::string& name);

// Values that replace those in the source.
struct Overrides {
  std::optional<Generation> generations;
  std::optional<double> angle_degrees;
  std::optional<std::uint64_t> seed;
  std::map<std::string, double> constants;  // by the name in `define:`
  std::optional<Colouring> colouring;
  std::optional<Orbit> orbit;
  std::optional<std::string> entry;           // of a Fractint library
  std::optional<std::optional<View>> view{};  // an empty inner value removes the source's view
};

struct Grammar;

// A parsed source with its overrides applied. Copies share the grammar. `generations`, `angle_degrees` and
// `render_settings` may be changed without parsing again.
struct Model {
  Source source;
  std::shared_ptr<const Grammar> grammar;
  RenderSettings render_settings;
  Generation generations = 0;
  // Set if no count is specified and choosing one needs a device. `generations` is then ignored, and each
  // function that takes a device chooses the count as resolve_generations does.
  bool has_unresolved_generations = false;
  double angle_degrees = 0;
  std::vector<std::string> notes;  // the defaults and assumptions applied, for the user
  std::string entry{};             // the entry's name, if the source is a library
  Overrides overrides{};
  std::vector<std::filesystem::path> auxiliary_files{};  // the files that the grammar read
};

// Detects the source's format and parses it. Throws SourceError, or ArgumentError for an override that
// is out of range.
Model read_model(Source source, const Overrides& overrides = {});

// Throws SourceError if the model's word can be derived but not drawn.
void require_drawable(const Model& model);

struct ConversionResult {
  std::string text;
  std::vector<std::string> notes;  // from parsing the source
};

// Converts `source` to canonical `.lsys` text that includes `overrides`. Throws SourceError.
ConversionResult convert_source(const Source& source, const Overrides& overrides = {});

// Like convert_source, but a `.lsys` source keeps its comments and layout. For an editor, so the result is
// decoded. Throws Error.
std::u32string apply_overrides_to_text(const Source& source, const Overrides& overrides);

}  // namespace frond
