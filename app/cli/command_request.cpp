#include "app/cli/command_request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "app/cli/commands.hpp"
#include "app/common/export_options.hpp"
#include "app/common/options.hpp"

namespace frond {
namespace {

struct Subcommand {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  int (*handler)(const CommandRequest&);
};

constexpr std::array subcommands{
    Subcommand{"export", "GRAMMAR -o FILE", "Draw the grammar as an SVG, PNG or OBJ", run_export},
    Subcommand{"derive", "GRAMMAR", "Print the word", run_derive},
    Subcommand{"stats", "GRAMMAR", "Derive and draw, then report counts, bounds and times", run_stats},
    Subcommand{"check", "FILE...", "Parse grammars, list entries and predict sizes, without a device",
               run_check},
    Subcommand{"convert", "GRAMMAR", "Print the same grammar as canonical .lsys", run_convert},
    Subcommand{"explain", "GRAMMAR", "Show each work-group's count, offset and output for one generation",
               run_explain},
    Subcommand{"devices", "", "List the OpenCL devices, and mark the one that will be used", run_devices}};

void print_overview() {
  fmt::print("frond grows L-systems on the GPU.\n\nUsage:\n");
  for (const Subcommand& command : subcommands) {
    fmt::print("  frond {:<24} {}\n", fmt::format("{} {}", command.name, command.operands), command.summary);
  }
  fmt::print(
      "\n'frond COMMAND --help' lists a command's options, and 'frond --version' gives the version.\n"
      "'frond-gui' opens a window.\n"
      "GRAMMAR is a file, - for standard input, or one of these:\n");
  constexpr std::size_t max_line_width = 96;
  std::string line;
  for (const std::string& name : list_bundled_names()) {
    if (line.size() + name.size() > max_line_width) fmt::print("{}\n", std::exchange(line, {}));
    line += "  " + name;
  }
  fmt::print("{}\n", line);
}

cxxopts::Options make_command_options(const Subcommand& command) {
  cxxopts::Options options(fmt::format("frond {}", command.name), fmt::format("{}.", command.summary));
  options.custom_help(fmt::format("{} [OPTION...]", command.operands)).set_width(100);
  if (command.handler == run_export) {
    options.add_options("", {{"o,output", "Ends in .obj, .svg or .png; - writes SVG to standard output",
                              cxxopts::value<std::string>(), "FILE"}});
    for (const auto& [name, operand, help] : get_export_option_specs()) {
      const auto value = operand.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>();
      options.add_options()(std::string(name), std::string(help), value, std::string(operand));
    }
  } else if (command.handler == run_derive) {
    options.add_options("", {{"interpreted", "Apply the interpretation rules too"},
                             {"steps", "Print every generation from 0, a line each"}});
  } else if (command.handler == run_stats) {
    options.add_options(
        "", {{"json", "Print one JSON object"},
             {"repeat", "Report the median times of N runs", cxxopts::value<std::string>(), "N"}});
  }
  if (command.handler == run_export || command.handler == run_derive || command.handler == run_stats) {
    options.add_options("", {{"passes", "Where rules run; auto keeps short words on the host",
                              cxxopts::value<std::string>(), "auto|device"}});
  }
  if (command.handler == run_devices) {
    options.add_options(
        "", {{"device", "Mark the device that this choice gives", cxxopts::value<std::string>(), "DEVICE"},
             {"h,help", "Show this help"}});
  } else {
    add_grammar_options(options);
  }
  return options;
}

// False for "--json=false", although the flag is present.
bool is_flag_set(const cxxopts::ParseResult& parsed, const std::string& flag) {
  return parsed.count(flag) > 0 && parsed[flag].as<bool>();
}

void read_export_options(const cxxopts::ParseResult& parsed, CommandRequest& request) {
  if (parsed.count("output") == 0) throw UsageError("export needs -o FILE");
  request.output_path = parsed["output"].as<std::string>();
  try {
    get_export_format(request.output_path);
  } catch (const ArgumentError& error) {
    throw UsageError(error.what());
  }
  for (const ExportOptionSpec& option : get_export_option_specs()) {
    const std::string name(option.name);
    if (option.operand.empty()) {
      if (is_flag_set(parsed, name)) request.export_options[name] = "";
    } else if (parsed.count(name) > 0) {
      request.export_options[name] = parsed[name].as<std::string>();
    }
  }
}

PassPlacement parse_pass_placement(std::string_view text) {
  if (text == "auto") return PassPlacement::automatic;
  if (text == "device") return PassPlacement::device;
  throw UsageError(fmt::format("--passes takes auto or device, not '{}'", text));
}

void check_operands(const Subcommand& command, const std::vector<std::string>& operands) {
  const std::size_t min_operand_count = command.handler == run_devices ? 0 : 1;
  if (operands.size() < min_operand_count) throw UsageError(fmt::format("{} needs a grammar", command.name));
  if (operands.size() > min_operand_count && command.handler != run_check) {
    throw UsageError(fmt::format("{} does not expect '{}'", command.name, operands[min_operand_count]));
  }
}

}  // namespace

std::optional<CommandRequest> parse_request(std::span<const char* const> arguments) {
  if (arguments.size() < 2) throw UsageError("no command is given");
  const std::string_view name = arguments[1];
  if (name == "--help" || name == "-h" || name == "help") {
    print_overview();
    return std::nullopt;
  }
  if (name == "--version") {
    print_version("frond");
    return std::nullopt;
  }
  const auto* command = std::ranges::find(subcommands, name, &Subcommand::name);
  if (command == subcommands.end()) throw UsageError(fmt::format("there is no command '{}'", name));

  cxxopts::Options options = make_command_options(*command);
  const cxxopts::ParseResult parsed = options.parse(static_cast<int>(arguments.size() - 1), &arguments[1]);
  if (parsed.count("help") > 0) {
    fmt::print("{}", options.help());
    return std::nullopt;
  }
  check_operands(*command, parsed.unmatched());

  CommandRequest request{.handler = command->handler,
                         .grammars = parsed.unmatched(),
                         .overrides = parse_overrides(parsed),
                         .device_selector = get_device_selector(parsed),
                         .interpreted = is_flag_set(parsed, "interpreted"),
                         .print_steps = is_flag_set(parsed, "steps"),
                         .json = is_flag_set(parsed, "json")};
  if (parsed.count("passes") > 0)
    request.pass_placement = parse_pass_placement(parsed["passes"].as<std::string>());
  if (parsed.count("repeat") > 0)
    request.repeat_count = parse_integer_option(parsed["repeat"].as<std::string>(), "--repeat", 1, 10'000);
  if (command->handler == run_export) read_export_options(parsed, request);
  return request;
}

}  // namespace frond
