#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "frond/camera.hpp"
#include "frond/export.hpp"

namespace frond {

// The command-line syntax of one export option.
struct ExportOptionSpec {
  std::string_view name;
  std::string_view operand;  // empty for a flag
  std::string_view help;
};

std::span<const ExportOptionSpec> get_export_option_specs();

// Parses the value of --view; returns nullopt for "fit". Throws UsageError.
std::optional<View> parse_view_option(std::string_view text);

// Throws UsageError for an invalid value, and for options that conflict with each other or with `format`.
ExportOptions parse_export_options(const OptionMap& option_map, ExportFormat format);

// Adds to `explicit_options` the `embedded_options` of an exported file, except those that conflict with them
// or with `format`.
OptionMap merge_embedded_options(OptionMap explicit_options, const OptionMap& embedded_options,
                                 ExportFormat format);

}  // namespace frond
