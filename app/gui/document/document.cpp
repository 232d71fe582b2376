#include "app/gui/document/document.hpp"

#include <fmt/format.h>

#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "language/lsys/source_editor.hpp"
#include "language/source/text_decoding.hpp"
#include "library/io/output_file.hpp"

namespace frond::gui {
namespace {

using lsys::Key;

bool has_value_overrides(const Overrides& overrides) {
  return overrides.generations || overrides.angle_degrees || overrides.seed || !overrides.constants.empty() ||
         overrides.colouring || overrides.orbit || overrides.view;
}

// Text with an error is returned unchanged, so that the user can correct it.
std::u32string make_initial_text(const Source& source, const Overrides& overrides) try {
  return has_value_overrides(overrides) ? apply_overrides_to_text(source, overrides)
                                        : decode_text(source.bytes);
} catch (const std::runtime_error&) {
  return decode_text(source.bytes);
}

std::string convert_to_crlf(std::string_view text) {
  std::string bytes;
  for (const char byte : text) {
    if (byte == '\n') bytes += '\r';
    bytes += byte;
  }
  return bytes;
}

std::u32string format_added_lines_as_comments(std::u32string_view text, std::u32string_view original) {
  const std::vector<std::u32string_view> original_lines = split_text_lines(original);
  const std::set original_line_set(original_lines.begin(), original_lines.end());
  std::u32string comments;
  for (const std::u32string_view line : split_text_lines(text)) {
    if (!line.empty() && !original_line_set.contains(line)) comments.append(U"# | ").append(line) += U'\n';
  }
  return comments.empty() ? comments
                          : U"\n# Lines that were typed before the text was converted:\n" + comments;
}

// Sets only the entry, and only for a library: an edit can turn a library into a single grammar.
Overrides make_entry_overrides(const Source& source, const std::optional<std::string>& entry) {
  Overrides overrides;
  if (entry && is_library(source)) overrides.entry = entry;
  return overrides;
}

}  // namespace

Document::Document(Source origin, Overrides overrides) : overrides_(std::move(overrides)) {
  set_origin(std::move(origin));
  buffer_ = TextBuffer(saved_text_);
}

void Document::set_origin(Source origin) {
  origin_ = std::move(origin);
  saved_text_ = make_initial_text(origin_, overrides_);
  has_own_file_ = origin_.path && origin_.path->extension() == ".lsys" && origin_.export_options.empty() &&
                  is_lsys(origin_) && origin_.bytes.size() <= max_grammar_bytes &&
                  saved_text_.find(replacement_character) == std::u32string::npos;
}

Source Document::get_source() const {
  Source source = origin_;
  source.bytes = to_utf8(buffer_.get_text());
  return source;
}

std::string Document::get_title() const {
  return origin_.path ? origin_.path->filename().string() : origin_.name;
}

std::u32string Document::make_lsys_text(const Overrides& overrides) const {
  const Source current_source = get_source();
  std::u32string text = apply_overrides_to_text(current_source, overrides);
  // Conversion drops comments and other entries, and saving would remove them from the document's own file
  // too.
  if (!is_lsys(current_source))
    text += format_added_lines_as_comments(buffer_.get_text(), has_own_file_ ? U"" : saved_text_);
  return text;
}

std::u32string Document::make_lsys_text() const {
  return make_lsys_text(make_entry_overrides(get_source(), get_entry()));
}

void Document::convert_to_lsys(UndoMergeMode merge_mode) {
  buffer_.replace_text(make_lsys_text(), merge_mode);
}

void Document::set_value(Key key, std::string_view value, UndoMergeMode merge_mode) {
  buffer_.replace_text(lsys::update_setting(make_lsys_text(), key, value), merge_mode);
}

void Document::set_value(const ModelConstant& constant, UndoMergeMode merge_mode) {
  const Source current_source = get_source();
  if (is_lsys(current_source)) {
    buffer_.replace_text(
        lsys::update_constant(buffer_.get_text(), {constant.name, constant.value, constant.range}),
        merge_mode);
    return;
  }
  // Conversion preserves the names of only some constants, but the values of all.
  Overrides overrides = make_entry_overrides(current_source, get_entry());
  overrides.constants[constant.name] = constant.value;
  buffer_.replace_text(make_lsys_text(overrides), merge_mode);
}

void Document::apply_overrides(const Overrides& overrides) {
  buffer_.replace_text(make_lsys_text(overrides));
}

void Document::paste_text(std::string_view bytes) {
  if (bytes.empty()) return;
  const std::size_t kept_bytes =
      to_utf8(buffer_.get_text()).size() - to_utf8(buffer_.get_selected_text()).size();
  if (kept_bytes + bytes.size() > max_grammar_bytes) {
    throw std::runtime_error(
        fmt::format("the text would be too large: a grammar may have {} MiB", max_grammar_bytes >> 20));
  }
  buffer_.insert_text(decode_text(bytes));
}

void Document::save_as(const std::filesystem::path& path) {
  std::error_code ignored_error;
  if (origin_.path && !has_own_file_ && equivalent(*origin_.path, path, ignored_error)) {
    throw std::runtime_error(fmt::format(
        "'{}' is the file that this grammar was imported from; choose another name", get_title()));
  }
  std::string bytes = to_utf8(buffer_.get_text());
  if (has_own_file_ && origin_.bytes.find("\r\n") != std::string::npos) bytes = convert_to_crlf(bytes);
  OutputFile file(path);
  file.write(bytes);
  file.sync();
  file.commit();

  origin_ = {path, std::move(bytes), path};
  overrides_ = make_entry_overrides(origin_, get_entry());
  saved_text_ = buffer_.get_text();
  has_own_file_ = true;
  has_conflict_ = false;
}

Document::FileChange Document::poll_file() {
  std::error_code error;
  // Reading a pipe again would block. An external editor may also remove the file briefly while saving.
  if (!origin_.path || !is_regular_file(*origin_.path, error)) return FileChange::none;
  const FileStamp stamp{last_write_time(*origin_.path, error), file_size(*origin_.path, error)};
  // A second write within the file system's timestamp resolution leaves the stamp unchanged.
  const auto age = std::filesystem::file_time_type::clock::now() - stamp.modification_time;
  if (std::exchange(file_stamp_, stamp) == stamp && std::chrono::abs(age) > std::chrono::seconds(2))
    return FileChange::none;

  Source disk_source;
  try {
    disk_source = load_file(*origin_.path);
  } catch (const std::runtime_error&) {
    return FileChange::none;
  }
  if (disk_source.bytes == origin_.bytes) return FileChange::none;
  const bool had_changes = is_modified();
  set_origin(std::move(disk_source));
  has_conflict_ = had_changes && is_modified();
  if (has_conflict_) return FileChange::conflict;
  load_disk_version();
  return FileChange::reloaded;
}

std::string Document::get_base_hash() const {
  return has_conflict_ ? "" : std::to_string(std::hash<std::string>()(origin_.bytes));
}

void Document::restore_text(std::u32string_view text, const std::string& base_hash) {
  buffer_.replace_text(std::u32string(text));
  has_conflict_ = origin_.path && base_hash != get_base_hash() && is_modified();
}

void Document::load_disk_version() {
  buffer_.replace_text(saved_text_);
  has_conflict_ = false;
}

}  // namespace frond::gui
