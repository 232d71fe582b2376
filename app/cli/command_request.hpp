#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frond/device.hpp"
#include "frond/model.hpp"

namespace frond {

// A parsed and validated command line.
struct CommandRequest {
  int (*handler)(const CommandRequest&) = nullptr;  // returns the exit status
  std::vector<std::string> grammars;
  Overrides overrides;
  std::string device_selector;

  PassPlacement pass_placement = PassPlacement::automatic;
  std::string output_path{};
  OptionMap export_options{};
  bool interpreted = false;
  bool print_steps = false;
  bool json = false;
  std::uint32_t repeat_count = 1;
};

// Prints the help or version and returns nullopt if `arguments` request either. Throws UsageError.
std::optional<CommandRequest> parse_request(std::span<const char* const> arguments);

}  // namespace frond
