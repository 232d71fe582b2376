#include "app/gui/panels/bars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "language/source/number_format.hpp"

namespace frond::gui {
namespace {

void show_recent_files(UiContext& ui, Workspace& workspace) {
  const std::vector<std::string> files = workspace.document_controller.get_preferences().recent_files;
  if (!ImGui::BeginMenu("Open recent", !files.empty())) {
    ui.record_item_rect("menu Open recent");
    return;
  }
  for (const std::string& file : files) {
    if (ImGui::MenuItem(abbreviate_home_path(file).c_str())) workspace.document_controller.open_file(file);
    ui.record_item_rect("recent " + std::filesystem::path(file).filename().string());
  }
  ImGui::EndMenu();
}

void show_menu(UiContext& ui, Workspace& workspace, NavigationState& navigation,
               std::span<const MenuAction> actions, Menu menu) {
  for (const MenuAction& action : actions) {
    if (action.menu != menu) continue;
    if (action.starts_group) ImGui::Separator();
    if (ImGui::MenuItem(action.label.c_str(), action.shortcut.c_str())) {
      action.callback();
      navigation.needs_editor_focus |= action.scope == ShortcutScope::editor;
    }
    ui.record_item_rect("menu " + action.label);
    if (action.label == "Open…") show_recent_files(ui, workspace);
  }
}

// Returns false, and shows nothing, unless a job has been running for at least 0.35 s.
bool show_progress(UiContext& ui, Worker& worker) {
  const std::optional<Worker::ActiveJob> active_job = worker.get_active_job();
  const double seconds =
      active_job ? std::chrono::duration<double>(Clock::now() - active_job->start_time).count() : 0;
  if (seconds < 0.35) return false;
  ImGui::Dummy({ui.to_pixels(120), ImGui::GetFrameHeight()});
  const ScreenRect rect = get_last_item_rect();
  const float centre_y = (rect.top + rect.bottom) / 2;
  const auto draw_bar = [&](double from, double to, ImU32 colour) {
    const auto get_x = [&](double fraction) {
      return rect.left + static_cast<float>(std::clamp(fraction, 0.0, 1.0)) * rect.get_width();
    };
    ImGui::GetWindowDrawList()->AddRectFilled({get_x(from), centre_y - ui.to_pixels(3)},
                                              {get_x(to), centre_y + ui.to_pixels(3)}, colour,
                                              ui.to_pixels(3));
  };
  const std::optional<double> completed_fraction = active_job->progress.fraction;
  const double indeterminate_offset = std::fmod(seconds * 0.8, 1.3);
  draw_bar(0, 1, colours::field_background);
  draw_bar(completed_fraction ? 0 : indeterminate_offset - 0.3,
           completed_fraction.value_or(indeterminate_offset), colours::bright_accent);
  ImGui::SameLine();
  if (ui.show_button("Stop")) worker.stop_jobs();
  ImGui::SameLine();
  const std::string_view name = active_job->progress.activity;
  ui.show_text(capitalise_first_letter(
                   fmt::format("{}… {:.0f} s", name.empty() ? "starting the device" : name, seconds)),
               colours::text, FontRole::small);
  return true;
}

std::string format_frame_counts(const FrameResult& frame) {
  std::string text =
      frame.symbol_count == no_limit
          ? ""
          : format_with_noun(format_large_count(static_cast<double>(frame.symbol_count)), "symbol") +
                "   ·   ";
  text += format_with_noun(format_large_count(frame.stats.lines), "segment");
  if (const double other_primitive_count = frame.stats.primitive_count - frame.stats.lines;
      other_primitive_count > 0)
    text += "   ·   " + format_with_noun(format_large_count(other_primitive_count), "other shape");
  return fmt::format("{}   ·   {:.0f} ms", text,
                     std::ceil(frame.derive_milliseconds + frame.render_milliseconds));
}

std::string format_view_status(const ViewportController& viewport) {
  const FrameResult& frame = viewport.get_frame();
  std::string text;
  if (frame.is_3d)
    text += fmt::format("Orbit {:g}°, {:g}°   ·   ", viewport.get_orbit().azimuth,
                        viewport.get_orbit().elevation);
  if (!viewport.is_fitted()) {
    const double zoom = frame.fitted_view_width / viewport.get_camera().view.width;
    text += fmt::format("Zoom ×{}   ·   ", zoom >= 100 && zoom < 1e12
                                               ? format_count(static_cast<std::uint64_t>(zoom))
                                               : fmt::format("{:.3g}", zoom));
  }
  return text + frame.device_name;
}

}  // namespace

std::string format_large_count(double count) {
  if (count < 1e12) return format_count(static_cast<std::uint64_t>(count));
  std::string text = fmt::format("{:.1e}", count);
  std::erase(text, '+');
  return text;
}

void show_menu_bar(UiContext& ui, Workspace& workspace, NavigationState& navigation,
                   std::span<const MenuAction> actions, const ScreenRect& rect) {
  constexpr std::array names{"File", "Edit", "View", "Help"};  // in the order of Menu
  // ImGui derives the menu bar's height from FramePadding.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {0, std::floor((rect.get_height() - ImGui::GetFontSize()) / 2)});
  const ImGuiScope panel = ui.begin_panel("menus", rect, {14, 0}, no_scroll_flags | ImGuiWindowFlags_MenuBar);
  const bool has_bar = ImGui::BeginMenuBar();
  ImGui::PopStyleVar();
  if (has_bar) {
    {
      const ImGuiScope font = ui.push_font(FontRole::title);
      ImGui::GetWindowDrawList()->AddText(
          {ImGui::GetCursorScreenPos().x,
           rect.top + std::floor((rect.get_height() - ImGui::GetFontSize()) / 2)},
          colours::bright_accent, "frond");
      ImGui::Dummy({ImGui::CalcTextSize("frond").x + ui.to_pixels(14), 0});
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui.to_pixels(16), ui.to_pixels(8)});
    for (std::size_t menu = 0; menu < names.size(); ++menu) {
      if (ImGui::BeginMenu(names.at(menu))) {
        show_menu(ui, workspace, navigation, actions, static_cast<Menu>(menu));
        ImGui::EndMenu();
      } else {
        ui.record_item_rect(names.at(menu));
      }
    }
    ImGui::PopStyleVar();
    ImGui::EndMenuBar();
  }
}

void show_navigation_bar(UiContext& ui, Workspace& workspace, NavigationState& navigation,
                         const ScreenRect& rect) {
  const ImGuiScope panel = ui.begin_panel("navigation", rect, {10, 8}, no_scroll_flags);
  if (const auto screen = ui.show_segmented_control(std::array{"Picture", "Gallery", "Variations"},
                                                    static_cast<std::size_t>(navigation.screen)))
    navigation.screen = static_cast<Screen>(*screen);
  UiContext::align_right(UiContext::get_button_width("Inspector") + UiContext::get_button_width("Export…") +
                         ImGui::GetStyle().ItemSpacing.x);
  bool& shows_inspector = workspace.document_controller.get_preferences().shows_inspector;
  if (ui.show_toggle("Inspector", shows_inspector)) shows_inspector = !shows_inspector;
  ImGui::SameLine();
  if (ui.show_button("Export…", ButtonStyle::primary)) navigation.is_export_requested = true;
}

void show_status_bar(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  const ImGuiScope panel = ui.begin_panel("status", rect, {14, 3}, no_scroll_flags);
  const ImGuiScope font = ui.push_font(FontRole::small);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ui.to_pixels(9), ui.to_pixels(3)});
  ImGui::AlignTextToFramePadding();
  const FrameResult& frame = workspace.viewport.get_frame();
  const std::optional<Notification>& notification = workspace.dialog_queue.get_notification();
  if (!show_progress(ui, workspace.worker)) {
    if (notification) {
      ui.show_text(notification->text.substr(0, notification->text.find('\n')),
                   notification->is_warning ? colours::warning : colours::bright_accent, FontRole::small);
      ui.show_tooltip(notification->text);
    } else {
      ui.show_text(frame.image.pixels.empty() ? "" : format_frame_counts(frame), colours::secondary_text,
                   FontRole::small);
    }
  }
  ui.show_right_aligned_text(format_view_status(workspace.viewport), colours::secondary_text,
                             FontRole::small);
  ImGui::PopStyleVar();
}

}  // namespace frond::gui
