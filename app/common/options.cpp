#include "app/common/options.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "language/source/decimal.hpp"

namespace frond {
namespace {

template <class Number>
Number parse_integer_in_range(std::string_view text, std::string_view option, Number min_value,
                              Number max_value) {
  const auto number = parse_decimal<Number>(text);
  if (number && *number >= min_value && *number <= max_value) return *number;
  throw UsageError(
      fmt::format("{} takes an integer from {} to {}, not '{}'", option, min_value, max_value, text));
}

std::optional<std::string> find_option_value(const cxxopts::ParseResult& parsed, const std::string& option) {
  if (parsed.count(option) == 0) return std::nullopt;
  return parsed[option].as<std::string>();
}

Orbit parse_orbit(std::string text) {
  std::erase(text, ' ');
  const std::size_t comma_index = text.find(',');
  if (comma_index == std::string::npos) {
    throw UsageError(
        fmt::format("--orbit takes AZIMUTH,ELEVATION in degrees, such as 30,15, not '{}'", text));
  }
  const Orbit orbit{parse_real_option(text.substr(0, comma_index), "AZIMUTH in --orbit"),
                    parse_real_option(text.substr(comma_index + 1), "ELEVATION in --orbit")};
  if (std::abs(orbit.elevation) > 90)
    throw UsageError(fmt::format("ELEVATION in --orbit is from -90 to 90, not {}", orbit.elevation));
  return orbit;
}

Colouring parse_colouring(std::string_view text) {
  if (text == "depth") return Colouring::by_depth;
  if (text == "position") return Colouring::by_position;
  throw UsageError(fmt::format("--colour takes depth or position, not '{}'", text));
}

}  // namespace

std::uint32_t parse_integer_option(std::string_view text, std::string_view option, std::uint32_t min_value,
                                   std::uint32_t max_value) {
  return parse_integer_in_range(text, option, min_value, max_value);
}

std::uint64_t parse_count_option(std::string_view text, std::string_view option) {
  return parse_integer_in_range<std::uint64_t>(text, option, 0, std::numeric_limits<std::uint64_t>::max());
}

double parse_real_option(std::string_view text, std::string_view option) {
  const auto number = parse_decimal<double>(text);
  if (!number) throw UsageError(fmt::format("{} takes a number, not '{}'", option, text));
  return *number;
}

void add_grammar_options(cxxopts::Options& options) {
  options.add_options(
      "", {{"n,generations", "How many times to rewrite", cxxopts::value<std::string>(), "N"},
           {"angle", "The turn of + and -", cxxopts::value<std::string>(), "DEGREES"},
           {"seed", "For a grammar that makes random choices", cxxopts::value<std::string>(), "S"},
           {"D,define", "Set one of the grammar's constants", cxxopts::value<std::vector<std::string>>(),
            "NAME=VALUE"},
           {"orbit", "From where a 3D drawing is seen, in degrees", cxxopts::value<std::string>(),
            "AZIMUTH,ELEVATION"},
           {"colour", "Colour by branch depth, or by position along the curve", cxxopts::value<std::string>(),
            "depth|position"},
           {"color", "The same as --colour", cxxopts::value<std::string>(), "depth|position"},
           {"entry", "Which grammar of a library to take", cxxopts::value<std::string>(), "NAME"},
           {"device", "An index from 'frond devices', gpu, cpu, or part of a name",
            cxxopts::value<std::string>(), "DEVICE"},
           {"h,help", "Show this help"}});
}

Overrides parse_overrides(const cxxopts::ParseResult& parsed) {
  Overrides overrides;
  if (const auto text = find_option_value(parsed, "generations")) {
    overrides.generations = parse_integer_option(*text, "--generations", 0, max_generations);
  }
  if (const auto text = find_option_value(parsed, "angle"))
    overrides.angle_degrees = parse_real_option(*text, "--angle");
  if (const auto text = find_option_value(parsed, "seed"))
    overrides.seed = parse_count_option(*text, "--seed");
  if (const auto text = find_option_value(parsed, "orbit")) overrides.orbit = parse_orbit(*text);
  for (const char* option_name : {"color", "colour"}) {
    if (const auto text = find_option_value(parsed, option_name))
      overrides.colouring = parse_colouring(*text);
  }
  overrides.entry = find_option_value(parsed, "entry");
  if (parsed.count("define") == 0) return overrides;
  for (const std::string& definition : parsed["define"].as<std::vector<std::string>>()) {
    const std::size_t equals_index = definition.find('=');
    if (equals_index == std::string::npos)
      throw UsageError(fmt::format("-D takes NAME=VALUE, not '{}'", definition));
    overrides.constants[definition.substr(0, equals_index)] =
        parse_real_option(definition.substr(equals_index + 1), "-D");
  }
  return overrides;
}

std::string get_device_selector(const cxxopts::ParseResult& parsed) {
  return find_option_value(parsed, "device").value_or("");
}

void print_version(std::string_view program) { fmt::print("{} {}\n", program, FROND_VERSION); }

}  // namespace frond
