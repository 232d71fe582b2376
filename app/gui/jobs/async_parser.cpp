#include "app/gui/jobs/async_parser.hpp"

#include <strings.h>

#include <algorithm>
#include <utility>

#include "frond/analysis.hpp"
#include "language/source/text_decoding.hpp"

namespace frond::gui {
namespace {

// Returns the minimum time for a missing file.
std::filesystem::file_time_type get_modification_time(const std::filesystem::path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

ParsedDocument parse_document(const Source& source, const std::optional<std::string>& entry) {
  ParsedDocument parsed;
  try {
    parsed.is_lsys = is_lsys(source);
    for_each_source_entry(source, [&](const SourceEntry& candidate) {
      parsed.entries.push_back({candidate.name, candidate.line});
    });
    const auto has_requested_name = [&](const LibraryEntryLocation& candidate) {
      return strcasecmp(candidate.name.c_str(), entry->c_str()) == 0;
    };
    Overrides overrides;
    if (entry && std::ranges::any_of(parsed.entries, has_requested_name)) overrides.entry = entry;
    parsed.model = std::make_shared<const Model>(read_model(source, overrides));
    if (parsed.is_lsys) parsed.expressions = lsys::find_value_expressions(decode_text(source.bytes));
    for (const std::filesystem::path& path : parsed.model->auxiliary_files)
      parsed.auxiliary_file_times[path] = get_modification_time(path);
  } catch (const std::exception&) {
    parsed.error = get_current_error();
  }
  return parsed;
}

}  // namespace

bool ParsedDocument::poll_auxiliary_files() {
  bool has_changed = false;
  for (auto& [path, time] : auxiliary_file_times) {
    const auto current_time = get_modification_time(path);
    has_changed |= std::exchange(time, current_time) != current_time;
  }
  return has_changed;
}

void AsyncParser::submit_source(Source source, std::optional<std::string> entry) {
  pending_request_.emplace(std::move(source), std::move(entry));
}

std::optional<ParsedDocument> AsyncParser::poll_result() {
  constexpr std::chrono::milliseconds poll_timeout(8);
  while (is_busy()) {
    if (!result_.valid()) {
      result_ = std::async(std::launch::async, parse_document, std::move(pending_request_->first),
                           std::move(pending_request_->second));
      pending_request_.reset();
    }
    if (result_.wait_for(poll_timeout) != std::future_status::ready) break;
    ParsedDocument result = result_.get();
    if (!pending_request_) return result;
  }
  return std::nullopt;
}

}  // namespace frond::gui
