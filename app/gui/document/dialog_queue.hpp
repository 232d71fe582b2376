#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/jobs/worker.hpp"

namespace frond::gui {

using UiCallback = std::function<void()>;

struct PromptButton {
  std::string label;
  UiCallback callback{};
};

// A modal message box. Escape selects the last button.
struct Prompt {
  std::string title;
  std::string message;
  std::vector<PromptButton> buttons;
  bool accepts_enter = true;  // Enter selects the first button; false for overwrite prompts
};

struct FileRequest {
  bool is_save = false;
  std::filesystem::path directory;
  std::string file_name;
  std::function<void(const std::filesystem::path&)> on_select;
};

struct Notification {
  std::string text;
  bool is_warning = false;
  Clock::time_point start_time = Clock::now();
};

// The pending prompts, file request and notification. An exception from a callback is shown as a prompt.
class DialogQueue {
 public:
  void push_prompt(Prompt prompt) { prompts_.push_back(std::move(prompt)); }
  void request_file(FileRequest request) { file_request_ = std::move(request); }
  void post_notification(std::string text, bool is_warning = false) {
    notification_ = {std::move(text), is_warning};
  }
  void run_reporting_failure(const std::string& failure_title, const UiCallback& callback);
  // Calls `on_confirm` immediately if none of `files` exists; otherwise prompts first.
  void confirm_overwrite(const std::vector<std::filesystem::path>& files, const UiCallback& on_confirm,
                         const UiCallback& on_cancel);

  [[nodiscard]] const Prompt* get_prompt() const { return prompts_.empty() ? nullptr : &prompts_.front(); }
  void answer_prompt(std::size_t button_index);
  [[nodiscard]] const std::optional<FileRequest>& get_file_request() const { return file_request_; }
  // A `path` of nullopt cancels the request.
  void complete_file_request(const std::optional<std::filesystem::path>& path);
  [[nodiscard]] const std::optional<Notification>& get_notification() const { return notification_; }

  // Returns true if the notification has expired and was removed.
  bool expire_notification(Clock::time_point now);

 private:
  std::vector<Prompt> prompts_;
  std::optional<FileRequest> file_request_;
  std::optional<Notification> notification_;
};

}  // namespace frond::gui
