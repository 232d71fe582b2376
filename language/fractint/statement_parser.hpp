#pragma once

#include <map>
#include <string>
#include <vector>

#include "language/fractint/block_scanner.hpp"

namespace frond::fractint {

// An axiom, or the concatenated successors of one symbol, in upper case.
struct CommandString {
  std::string text;
  SourcePosition position;  // of its first statement
};

struct ParsedEntry {
  int turns_per_circle = 0;
  CommandString axiom;
  std::map<char, CommandString> productions;
};

// Throws GrammarError where Fractint rejects the entry.
ParsedEntry parse_entry(const Block& block, std::vector<std::string>& notes);

}  // namespace frond::fractint
