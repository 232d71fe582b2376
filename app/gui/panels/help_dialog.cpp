#include "app/gui/panels/help_dialog.hpp"

#include <algorithm>
#include <array>

#include "app/gui/widgets/dialogs.hpp"

namespace frond::gui {
namespace {

struct HelpRow {
  const char* notation;
  const char* description;
  TokenKind token_kind = TokenKind::plain;
};

constexpr auto turtle_help_rows =
    std::to_array<HelpRow>({{"F G", "Draw a step forward", TokenKind::step_command},
                            {"f", "Move without drawing", TokenKind::step_command},
                            {"+ -", "Turn left, right", TokenKind::turn_command},
                            {"& ^", "Pitch down, up", TokenKind::turn_command},
                            {"\\ /", "Roll left, right", TokenKind::turn_command},
                            {"|", "Turn around", TokenKind::turn_command},
                            {"$", "Roll until level", TokenKind::turn_command},
                            {"[ ]", "Begin, end a branch", TokenKind::bracket},
                            {"{ }", "Begin, fill a polygon", TokenKind::bracket},
                            {".", "Record a vertex", TokenKind::style_command},
                            {"! #", "Thinner, thicker", TokenKind::style_command},
                            {"' `", "Next, previous colour", TokenKind::style_command},
                            {"\"", "Shorten later steps", TokenKind::style_command},
                            {"@O @o", "Sphere, disc", TokenKind::step_command},
                            {"%", "Cut off the branch", TokenKind::style_command},
                            {"F(2)", "Any amount: +(30), !(4)", TokenKind::step_command}});

constexpr auto grammar_help_rows =
    std::to_array<HelpRow>({{"axiom: F", "The first word", TokenKind::key},
                            {"generations: 5", "How often to rewrite", TokenKind::key},
                            {"angle: 25", "The turn of + and -", TokenKind::key},
                            {"define: k = 1 in 0..2", "A constant, with a slider", TokenKind::key},
                            {"F -> F[+F]F", "A rule"},
                            {"F -> FF : 0.3", "By chance, with a weight"},
                            {"A(x) -> F(x)A(x/2)", "With a parameter"},
                            {"A(x) : x > 1 -> F", "On a condition"},
                            {"B < A > C -> F", "Between neighbours"},
                            {"interpret:", "Rules only for drawing", TokenKind::key},
                            {"# words", "A comment", TokenKind::comment}});

constexpr auto pointer_help_rows =
    std::to_array<HelpRow>({{"Drag", "Pan, or orbit in 3D"},
                            {"Shift-drag, right-drag", "Pan"},
                            {"Wheel", "Zoom about the pointer"},
                            {"Esc", "Leave the text, for the keys F, Space, ← and →"},
                            {"Enter", "Return to the text"}});

constexpr auto editing_help_rows = std::to_array<HelpRow>(
    {{"Tab", "Indent the selected lines"}, {"Shift+Tab", "Outdent them"}, {"Ctrl+/", "Comment out, or in"}});

void show_help_row(const UiContext& ui, std::string_view notation, ImU32 colour, FontRole font,
                   std::string_view description, float indent) {
  const float left = ImGui::GetCursorPosX();
  ui.show_text(notation, colour, font);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + ui.to_pixels(indent));
  ui.show_wrapped_text(description, colours::secondary_text);
}

void show_help_section(const UiContext& ui, std::string_view heading, std::span<const HelpRow> rows,
                       FontRole font, float indent) {
  ui.show_heading(heading);
  for (const HelpRow& row : rows)
    show_help_row(ui, row.notation, get_token_colour(row.token_kind), font, row.description, indent);
}

}  // namespace

bool show_help_dialog(UiContext& ui, std::span<const MenuAction> actions) {
  ui.show_text("Help", colours::text, FontRole::title);
  ImGuiSfmlBackend::begin_child(
      "help", {0, std::min(ui.to_pixels(530), ImGui::GetMainViewport()->Size.y - ui.to_pixels(150))});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui.to_pixels(8), ui.to_pixels(4)});
  if (ImGui::BeginTable("columns", 3)) {
    ImGui::TableSetupColumn("turtle", ImGuiTableColumnFlags_WidthStretch, 25);
    ImGui::TableSetupColumn("grammar", ImGuiTableColumnFlags_WidthStretch, 40);
    ImGui::TableSetupColumn("keys", ImGuiTableColumnFlags_WidthStretch, 35);
    ImGui::TableNextColumn();
    show_help_section(ui, "The turtle", turtle_help_rows, FontRole::code, 60);
    show_help_section(ui, "The text", editing_help_rows, FontRole::body, 76);
    ImGui::TableNextColumn();
    show_help_section(ui, "The grammar", grammar_help_rows, FontRole::code, 190);
    show_help_section(ui, "The picture", pointer_help_rows, FontRole::body, 190);
    ImGui::TableNextColumn();
    ui.show_heading("Keys");
    for (const MenuAction& action : actions) {
      if (action.menu != Menu::edit || action.scope != ShortcutScope::editor)
        show_help_row(ui, action.shortcut, colours::text, FontRole::body, action.label, 110);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  return !show_dialog_buttons(ui, {"Close"}, true) && !ui.is_key_pressed(Keys::F1);
}

}  // namespace frond::gui
