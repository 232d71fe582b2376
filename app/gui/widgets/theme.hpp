#pragma once

#include <imgui.h>

#include "app/gui/document/syntax_highlight.hpp"
#include "frond/render_settings.hpp"

namespace frond::gui {

namespace colours {
inline constexpr Colour window_background{27, 35, 32};
inline constexpr ImU32 inset_background = IM_COL32(18, 24, 22, 255);
inline constexpr ImU32 raised_background = IM_COL32(35, 45, 41, 255);
inline constexpr ImU32 field_background = IM_COL32(44, 56, 51, 255);
inline constexpr ImU32 field_hovered = IM_COL32(59, 75, 68, 255);
inline constexpr ImU32 text = IM_COL32(230, 237, 232, 255);
inline constexpr ImU32 secondary_text = IM_COL32(150, 167, 157, 255);
inline constexpr ImU32 tertiary_text = IM_COL32(98, 115, 106, 255);
inline constexpr ImU32 accent = IM_COL32(47, 125, 82, 255);
inline constexpr ImU32 accent_hovered = IM_COL32(58, 146, 98, 255);
inline constexpr ImU32 bright_accent = IM_COL32(108, 199, 143, 255);
inline constexpr ImU32 selection = IM_COL32(40, 84, 62, 255);
inline constexpr ImU32 warning = IM_COL32(240, 200, 110, 255);
inline constexpr ImU32 warning_background = IM_COL32(58, 49, 27, 255);
inline constexpr ImU32 error = IM_COL32(255, 150, 136, 255);
inline constexpr ImU32 error_background = IM_COL32(64, 33, 31, 255);
inline constexpr ImU32 turtle = IM_COL32(240, 110, 40, 255);
}  // namespace colours

ImU32 get_token_colour(TokenKind token_kind);
inline ImU32 to_imgui_colour(Colour colour) { return IM_COL32(colour.red, colour.green, colour.blue, 255); }

void apply_theme(float scale);

}  // namespace frond::gui
