#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/jobs/worker.hpp"
#include "frond/model.hpp"
#include "language/lsys/source_editor.hpp"

namespace frond::gui {

struct LibraryEntryLocation {
  std::string name;
  std::uint32_t line = 0;
};

struct ParsedDocument {
  std::shared_ptr<const Model> model{};  // null if `error` is set
  std::optional<JobError> error{};
  bool is_lsys = true;
  std::vector<LibraryEntryLocation> entries{};
  lsys::ValueExpressions expressions{};  // empty for other formats
  // The modification times of the files that the grammar includes or names, such as a cpfg view file.
  std::map<std::filesystem::path, std::filesystem::file_time_type> auxiliary_file_times{};

  // Updates auxiliary_file_times. Returns true if any time changed.
  bool poll_auxiliary_files();
};

// Parses on a background thread, since a long text takes longer than a frame.
class AsyncParser {
 public:
  // Supersedes any earlier source, whose result is discarded.
  void submit_source(Source source, std::optional<std::string> entry);
  // Blocks for up to 8 ms per parse, which is enough for all but the longest texts.
  std::optional<ParsedDocument> poll_result();
  [[nodiscard]] bool is_busy() const { return result_.valid() || pending_request_.has_value(); }

 private:
  std::future<ParsedDocument> result_;
  std::optional<std::pair<Source, std::optional<std::string>>> pending_request_;
};

}  // namespace frond::gui
