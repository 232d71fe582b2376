#include "library/model/auxiliary_file.hpp"

#include <fmt/format.h>

#include <system_error>

#include "language/reader/reader.hpp"
#include "language/source/source_span.hpp"
#include "language/source/text_decoding.hpp"
#include "library/io/system_file_error.hpp"

namespace frond {

std::optional<Source> load_auxiliary_file(const Source& grammar_source, const std::string& name) {
  using namespace std::string_view_literals;
  const auto make_error = [&](std::string_view reason) {
    return GrammarError({{}, fmt::format("cannot read {}: {}", quote_text(decode_text(name)), reason)});
  };
  constexpr std::string_view outside_directory_reason = "only files in the grammar's own directory are read";
  if (name.empty() || name == ".." || name.find_first_of("/\\\0"sv) != std::string::npos)
    throw make_error(outside_directory_reason);
  if (!grammar_source.path) return std::nullopt;

  const std::filesystem::path path = grammar_source.path->parent_path() / name;
  std::error_code error;
  const std::filesystem::path target = canonical(path, error);
  if (error) return std::nullopt;
  if (!equivalent(target.parent_path(), absolute(path, error).parent_path(), error))
    throw make_error(outside_directory_reason);
  if (!is_regular_file(target, error)) throw make_error("it is not a regular file");
  try {
    Source source = load_file(target);
    if (source.bytes.size() > max_grammar_bytes)
      throw make_error(fmt::format("it is too large: a file may have {} MiB", max_grammar_bytes >> 20));
    source.name = path;
    return source;
  } catch (const SystemFileError& read_error) {
    throw make_error(read_error.get_code().message());
  }
}

}  // namespace frond
