#pragma once

#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace frond {

struct FencedBlock {
  std::string preceding_line;
  std::string language_tag;
  std::string text;
};

inline std::vector<FencedBlock> read_fenced_blocks(const std::filesystem::path& markdown_path) {
  std::vector<FencedBlock> blocks;
  std::istringstream lines(read_file(markdown_path));
  bool is_in_block = false;
  for (std::string line, previous_line; std::getline(lines, line); previous_line = line) {
    if (line.starts_with("```")) {
      is_in_block = !is_in_block;
      if (is_in_block) blocks.push_back({previous_line, line.substr(3), {}});
    } else if (is_in_block) {
      blocks.back().text += line + '\n';
    }
  }
  return blocks;
}

}  // namespace frond
