#include "app/gui/document/export_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "frond/analysis.hpp"
#include "language/lsys/source_editor.hpp"

namespace frond::gui {
namespace {

bool is_shell_safe(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
         std::string_view("_-+=.,/").find(byte) != std::string_view::npos;
}

std::string quote_shell_word(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, is_shell_safe)) return word;
  std::string text = "'";
  for (const char byte : word) text += byte == '\'' ? "'\\''" : std::string(1, byte);
  return text + '\'';
}

// Returns the command-line options that turn `source` into `model`, or nullopt if options cannot express it.
std::optional<std::string> format_override_options(const Source& source, const Model& model) try {
  Overrides overrides;
  std::string options;
  const auto append_option = [&](std::string_view option, const std::string& value) {
    // The "=" prevents a negative value from being parsed as an option.
    options += fmt::format(" {}{}{}", option, value.starts_with('-') ? '=' : ' ', quote_shell_word(value));
  };
  if (!model.entry.empty()) append_option("--entry", overrides.entry.emplace(model.entry));
  Model base = read_model(source, overrides);
  const ModelTraits traits = compute_model_traits(model);
  ModelTraits base_traits = compute_model_traits(base);
  for (std::size_t index = 0; index < std::min(traits.constants.size(), base_traits.constants.size());
       ++index) {
    const ModelConstant& constant = traits.constants[index];
    if (base_traits.constants[index].value == constant.value) continue;
    append_option("-D",
                  fmt::format("{}={}", constant.name, overrides.constants[constant.name] = constant.value));
    base = read_model(source, overrides);  // later constants may depend on it
    base_traits = compute_model_traits(base);
  }
  if (base.has_unresolved_generations || base.generations != model.generations)
    append_option("-n", std::to_string(model.generations));
  if (base.angle_degrees != model.angle_degrees)
    append_option("--angle", fmt::format("{}", model.angle_degrees));
  if (base_traits.seed != traits.seed)
    append_option("--seed", std::to_string(overrides.seed.emplace(traits.seed)));
  const RenderSettings& settings = model.render_settings;
  if (base.render_settings.orbit != settings.orbit)
    append_option("--orbit", fmt::format("{},{}", settings.orbit.azimuth, settings.orbit.elevation));
  if (base.render_settings.colouring != settings.colouring && settings.colouring != Colouring::by_turtle)
    append_option("--colour",
                  std::string(lsys::format_colouring(overrides.colouring.emplace(settings.colouring))));
  overrides.orbit = settings.orbit;
  overrides.view.emplace(settings.view);
  const Model reproduced = read_model(source, overrides);
  const bool is_reproduced =
      reproduced.render_settings == settings && have_equivalent_grammars(reproduced, model);
  return is_reproduced ? std::optional(options) : std::nullopt;
} catch (const SourceError&) {
  return std::nullopt;
}

}  // namespace

std::string suggest_file_stem(const Source& source, const std::string& entry) {
  std::string stem = entry.empty() ? std::filesystem::path(source.name).stem().string() : entry;
  std::erase_if(stem, [](char byte) { return std::string_view("/<>").find(byte) != std::string_view::npos; });
  return stem.empty() || stem.starts_with('.') || stem.starts_with('-') ? "untitled" : stem;
}

std::string format_export_command(const Source& origin, const Model& model, const Camera& camera) {
  const std::string image_options =
      fmt::format(" --view={} --size {}x{} -o {}", format_view(camera.view), camera.size.width,
                  camera.size.height, quote_shell_word(suggest_file_stem(origin, model.entry) + "-view.png"));
  const bool has_name = origin.path || std::ranges::binary_search(list_bundled_names(), origin.name);
  if (const auto options = has_name ? format_override_options(origin, model) : std::nullopt)
    return "frond export " + quote_shell_word(origin.path ? absolute(*origin.path).string() : origin.name) +
           *options + image_options;

  const std::string& text = model.source.bytes;
  std::string delimiter = "END";
  while (text.find(delimiter) != std::string::npos) delimiter += '_';
  return fmt::format("frond export -{0}{1} <<'{2}'\n{3}{4}{2}\n",
                     format_override_options(model.source, model).value_or(""), image_options, delimiter,
                     text, text.ends_with('\n') ? "" : "\n");
}

}  // namespace frond::gui
