#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "app/gui/workspace/workspace.hpp"
#include "language/source/text_decoding.hpp"
#include "tests/support/process.hpp"

namespace frond::gui {

inline constexpr ImageSize canvas_size{240, 200};

class WorkspaceTest : public testing::Test {
 public:
  Workspace& open_workspace(Source source, const std::string& device_selector = "") {
    workspace.emplace(Document(std::move(source)), UserDirectories{}, device_selector)
        .viewport.resize(canvas_size);
    wait_until_idle();
    return *workspace;
  }
  void wait_until_idle() {
    for (workspace->update(Clock::now()); !workspace->is_idle(); workspace->update(Clock::now()))
      workspace->worker.wait_for_completion(std::chrono::milliseconds(2));
  }
  const FrameResult& wait_for_frame() {
    wait_until_idle();
    return workspace->viewport.get_frame();
  }
  void replace_text(const std::string& text) {
    workspace->get_document().get_buffer().replace_text(decode_text(text));
  }
  std::string get_text() { return workspace->get_document().get_source().bytes; }

  TemporaryDirectory directory;
  std::optional<Workspace> workspace;
};

}  // namespace frond::gui
