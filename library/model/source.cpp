#include "library/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "library/io/system_file_error.hpp"
#include "library/model/metadata.hpp"

namespace frond {
namespace {

[[noreturn]] void throw_read_error(const std::string& name) {
  const int error_number = errno;
  throw SystemFileError(error_number, fmt::format("cannot read '{}'", name));
}

std::size_t read_block(std::FILE* file, const std::string& name, std::span<char> buffer) {
  const std::size_t byte_count = std::fread(buffer.data(), 1, buffer.size(), file);
  if (std::ferror(file) != 0) throw_read_error(name);
  return byte_count;
}

Source read_source_file(std::FILE* file, const std::string& name,
                        const std::optional<std::filesystem::path>& path) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  // Stops once past max_grammar_bytes, so that unbounded input terminates. The parser then rejects the text.
  while (bytes.size() <= max_grammar_bytes && std::feof(file) == 0)
    bytes.append(block.data(), read_block(file, name, block));
  std::optional<Metadata> metadata =
      read_metadata(bytes, name, [&](std::span<char> buffer) { return read_block(file, name, buffer); });
  if (metadata) return {name, std::move(metadata->grammar), path, std::move(metadata->options)};
  return {name, std::move(bytes), path};
}

}  // namespace

Source load_source(const std::string& argument) {
  if (argument == "-") return read_source_file(stdin, standard_input_name, std::nullopt);

  std::error_code ignored_error;
  const std::filesystem::file_status status = std::filesystem::status(argument, ignored_error);
  if ((!exists(status) || is_directory(status)) && get_bundled_files().contains(argument + ".lsys")) {
    return load_bundled_source(argument);
  }
  if (status.type() == std::filesystem::file_type::not_found) {
    throw FileError(fmt::format(
        "cannot read '{}': no such file or bundled grammar\nnote: 'frond --help' lists the bundled grammars",
        argument));
  }
  return load_file(argument);
}

Source load_file(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw_read_error(path);
  return read_source_file(file.get(), path, path);
}

Source load_bundled_source(const std::string& name) {
  const auto file = get_bundled_files().find(name + ".lsys");
  if (file == get_bundled_files().end())
    throw ArgumentError(fmt::format("'{}' is not a bundled grammar", name));
  return {name, std::string(file->second), std::nullopt};
}

std::vector<std::string> list_bundled_names() {
  std::vector<std::string> names;
  for (const auto& [file_name, bytes] : get_bundled_files())
    names.push_back(std::filesystem::path(file_name).stem());
  std::ranges::sort(names);
  return names;
}

}  // namespace frond
