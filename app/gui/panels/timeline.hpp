#pragma once

#include "app/gui/widgets/ui_context.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// The playback bar below the canvas, for generations or turtle steps.
void show_timeline(UiContext& ui, Workspace& workspace, const ScreenRect& rect);

// Shows one line of the word, centred on the last interpreted symbol.
void show_word_strip(UiContext& ui, Workspace& workspace, const ScreenRect& rect);

// Returns the index of the last interpreted symbol, or nullopt unless the turtle step is at least 1.
std::optional<std::uint64_t> get_current_symbol_index(const ViewportController& viewport);

// Draws `symbol` in the current font with its top left at `corner`. Returns true if it was clicked.
bool show_symbol(const UiContext& ui, const FormattedSymbol& symbol, ImVec2 corner, bool is_current);

}  // namespace frond::gui
