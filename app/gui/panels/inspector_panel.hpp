#pragma once

#include <cstdint>

#include "app/gui/widgets/ui_context.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// Shows the word, its symbol histogram and growth, the device, and the kernel stage times.
class InspectorPanel {
 public:
  void show(UiContext& ui, Workspace& workspace, const ScreenRect& rect);

 private:
  void show_word_section(UiContext& ui, Workspace& workspace);
  void show_word_page(UiContext& ui, Workspace& workspace, const WordPage& page);

  std::uint64_t first_visible_index_ = 0;  // in symbols
  std::uint64_t visible_count_ = 1;
  std::optional<std::uint64_t> previous_symbol_index_;
  bool is_interpreted_ = false;
};

}  // namespace frond::gui
