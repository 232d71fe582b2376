#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "frond/render_settings.hpp"
#include "language/grammar/grammar.hpp"

// The inputs and outputs that all front ends share.
namespace frond {

struct ParseResult {
  Grammar grammar;
  std::vector<std::string> notes{};  // ambiguities in the source, and how they were resolved
  std::string entry_name{};          // set if the file is a library
  RenderSettings render_settings{};
};

// Overrides for the grammar's constants, by name.
using ConstantValues = std::map<std::string, double>;

// Returns the contents of the file `name` in the grammar's directory, or nullopt if it does not exist. Throws
// a GrammarError without a position if it is forbidden or unreadable, or if `name` contains a directory.
using AuxiliaryFileLoader = std::function<std::optional<std::string>(const std::string& name)>;

struct ReadOptions {
  ConstantValues constants{};
  std::optional<std::string> entry{};  // in a library, case-insensitive; default: the first valid one
  std::string file_name{};             // without the directory; empty if the text is not from a file
  AuxiliaryFileLoader load_auxiliary_file = [](const std::string&) { return std::optional<std::string>(); };
};

// One of a library's grammars.
struct LibraryEntry {
  std::string name;
  std::uint32_t line = 0;
  std::optional<ParseResult> parse_result{};  // nullopt if `error` is set
  Diagnostic error{};
};

}  // namespace frond
