#include "app/gui/document/dialog_queue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace frond::gui {

void DialogQueue::run_reporting_failure(const std::string& failure_title, const UiCallback& callback) try {
  if (callback) callback();
} catch (const std::exception&) {
  push_prompt({failure_title, get_current_error().message, {{"OK"}}});
}

void DialogQueue::confirm_overwrite(const std::vector<std::filesystem::path>& files,
                                    const UiCallback& on_confirm, const UiCallback& on_cancel) {
  std::vector<std::string> existing_names;
  for (const std::filesystem::path& file : files) {
    if (exists(symlink_status(file))) existing_names.push_back(file.filename());
  }
  if (existing_names.empty()) {
    on_confirm();
    return;
  }
  push_prompt({fmt::format("Replace {}?", fmt::join(existing_names, " and ")),
               fmt::format("{} already in {}.",
                           existing_names.size() == 1 ? "A file of that name is" : "Files of those names are",
                           files.front().parent_path().string()),
               {{"Replace", on_confirm}, {"Cancel", on_cancel}},
               false});
}

void DialogQueue::answer_prompt(std::size_t button_index) {
  const PromptButton button = prompts_.front().buttons.at(button_index);
  prompts_.erase(prompts_.begin());
  run_reporting_failure("That did not work", button.callback);
}

void DialogQueue::complete_file_request(const std::optional<std::filesystem::path>& path) {
  const FileRequest request = *std::exchange(file_request_, std::nullopt);
  if (path)
    run_reporting_failure(request.is_save ? "Not saved" : "Not opened", [&] { request.on_select(*path); });
}

bool DialogQueue::expire_notification(Clock::time_point now) {
  if (!notification_ ||
      now - notification_->start_time < std::chrono::seconds(notification_->is_warning ? 15 : 6))
    return false;
  notification_.reset();
  return true;
}

}  // namespace frond::gui
