#include "app/gui/panels/inspector_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/gui/panels/bars.hpp"
#include "app/gui/panels/timeline.hpp"
#include "language/source/number_format.hpp"

namespace frond::gui {
namespace {

constexpr int word_row_count = 7;

const GrowthPoint& find_growth_point(const std::vector<GrowthPoint>& points, Generation generation) {
  const auto found = std::ranges::lower_bound(points, generation, {}, &GrowthPoint::generation);
  return found == points.end() ? points.back() : *found;
}

// A bar for each generation, on a logarithmic scale.
void show_growth_plot(UiContext& ui, Workspace& workspace, const std::vector<GrowthPoint>& points) {
  const ScreenRect rect =
      ui.show_invisible_button("plot", {ImGui::GetContentRegionAvail().x, ui.to_pixels(84)});
  const float width = rect.get_width() / static_cast<float>(points.size());
  const auto get_log_height = [](double symbol_count) { return std::log(symbol_count + 1); };
  const double max_height = std::max(
      get_log_height(std::ranges::max_element(points, {}, &GrowthPoint::symbol_count)->symbol_count), 1.0);
  const float hovered_index =
      std::clamp((ImGuiSfmlBackend::get_pointer_state().position.x - rect.left) / width, 0.0F,
                 static_cast<float>(points.size() - 1));
  const GrowthPoint& hovered = points[static_cast<std::size_t>(hovered_index)];
  const GrowthPoint& current = find_growth_point(points, workspace.viewport.get_generation());
  float left = rect.left;
  for (const GrowthPoint& point : points) {
    const float top =
        rect.bottom -
        std::max(static_cast<float>(get_log_height(point.symbol_count) / max_height) * rect.get_height(),
                 1.0F);
    const ImU32 base_colour =
        ImGui::IsItemHovered() && &point == &hovered ? colours::accent_hovered : colours::selection;
    ImGui::GetWindowDrawList()->AddRectFilled(
        {std::round(left), top},
        {std::round(left + width) - (width > ui.to_pixels(7) ? ui.to_pixels(2) : 0), rect.bottom},
        &point == &current ? colours::bright_accent : base_colour);
    left += width;
  }
  ui.show_tooltip(fmt::format("Generation {}: {}", hovered.generation,
                              format_with_noun(format_large_count(hovered.symbol_count), "symbol")));
  if (ImGui::IsItemActive() && hovered.generation != workspace.viewport.get_generation())
    workspace.viewport.show_generation(hovered.generation);
}

void show_histogram(UiContext& ui, const GrowthPoint& point) {
  ui.show_heading(fmt::format("Census of generation {}", point.generation));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui.to_pixels(8), ui.to_pixels(2)});
  for (const HistogramRow& row : point.histogram) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto fraction = static_cast<float>(static_cast<double>(row.count) /
                                             static_cast<double>(point.histogram.front().count));
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner, {corner.x + fraction * ImGui::GetContentRegionAvail().x, corner.y + ImGui::GetFontSize()},
        colours::raised_background, ui.to_pixels(3));
    ui.show_text(' ' + row.symbol.text, get_token_colour(get_token_kind(row.symbol.command)), FontRole::code);
    ui.show_right_aligned_text((row.count == no_limit ? "over " : "") +
                               format_large_count(static_cast<double>(row.count)) + ' ');
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

void show_growth_section(UiContext& ui, Workspace& workspace, const GrowthSeries& growth) {
  ui.show_heading("Growth");
  ImGui::SameLine();
  ui.show_text("symbols, on a log scale", colours::tertiary_text);
  if (!growth.error_message.empty())
    ui.show_wrapped_text(capitalise_first_letter(growth.error_message), colours::warning);
  if (!growth.points.empty()) show_growth_plot(ui, workspace, growth.points);
}

void show_device_section(UiContext& ui, Workspace& workspace) {
  const FrameResult& frame = workspace.viewport.get_frame();
  ui.show_heading("Device");
  if (ui.begin_combo("Device", frame.device_name.empty() ? "Choose one" : frame.device_name.c_str(),
                     ImGui::GetContentRegionAvail().x)) {
    for (const DeviceInfo& device : workspace.get_devices()) {
      if (ImGui::Selectable(fmt::format("{}: {}", device.index, device.name).c_str(),
                            device.name == frame.device_name))
        workspace.select_device(device);
      ui.record_item_rect(fmt::format("device {}", device.index));
    }
    ImGui::EndCombo();
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui.to_pixels(8), ui.to_pixels(2)});
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    if (frame.stage_times[stage] == 0) continue;
    ui.show_text(stage_names[stage], colours::secondary_text);
    ui.show_right_aligned_text(fmt::format("{:.3f} ms", frame.stage_times[stage]));
    ui.record_item_rect(std::string(stage_names[stage]) + " time");
  }
  ImGui::PopStyleVar();
}

}  // namespace

void InspectorPanel::show_word_page(UiContext& ui, Workspace& workspace, const WordPage& page) {
  const float margin = ui.to_pixels(8);
  const std::optional<std::uint64_t> current = get_current_symbol_index(workspace.viewport);
  const ImGuiScope font = ui.push_font(FontRole::code);
  const float row_height = ImGui::GetFontSize() + ui.to_pixels(4);
  const ImVec2 size(ImGui::GetContentRegionAvail().x, word_row_count * row_height + 2 * margin);
  // With ImGuiWindowFlags_NoScrollWithMouse alone, the wheel would scroll the parent window.
  begin_inset_child("word", size, no_scroll_flags);
  const ImVec2 origin(ImGui::GetCursorScreenPos().x + margin, ImGui::GetCursorScreenPos().y + margin);
  ImVec2 position = origin;
  std::uint64_t symbol_index = std::max(first_visible_index_, page.first_index);
  for (int row = 0; symbol_index - page.first_index < page.symbols.size(); ++symbol_index) {
    const FormattedSymbol& symbol = page.symbols[symbol_index - page.first_index];
    const float width = ImGui::CalcTextSize(symbol.text.c_str()).x;
    if (position.x > origin.x && position.x + width > origin.x + size.x - 2 * margin) {
      if (++row == word_row_count) break;
      position = {origin.x, position.y + row_height};
    }
    if (show_symbol(ui, symbol, position, symbol_index == current) && workspace.viewport.get_turtle_step())
      workspace.playback.seek(symbol_index + 1);
    position.x += width;
  }
  if (symbol_index > first_visible_index_ && symbol_index < page.word_size &&
      first_visible_index_ >= page.first_index)
    visible_count_ = symbol_index - first_visible_index_;
  const float wheel_delta = ImGui::IsWindowHovered() ? ImGuiSfmlBackend::get_pointer_state().wheel_delta : 0;
  const auto stride = static_cast<std::uint64_t>(std::ceil(std::abs(wheel_delta))) *
                      std::max<std::uint64_t>(visible_count_ / word_row_count, 1);
  if (wheel_delta > 0) first_visible_index_ -= std::min(first_visible_index_, stride);
  if (wheel_delta < 0 && symbol_index < page.word_size) first_visible_index_ += stride;
  ImGui::EndChild();
  ui.record_item_rect("word");
}

void InspectorPanel::show_word_section(UiContext& ui, Workspace& workspace) {
  ViewportController& viewport = workspace.viewport;
  const bool is_stepping_turtle = viewport.get_turtle_step().has_value();
  ImGui::AlignTextToFramePadding();
  ui.show_text("Word", colours::text, FontRole::bold);
  UiContext::align_right(UiContext::get_button_width("Derived") + UiContext::get_button_width("Interpreted") +
                         ui.to_pixels(2));
  const auto form = ui.show_segmented_control(std::array{"Derived", "Interpreted"},
                                              is_interpreted_ || is_stepping_turtle ? 1 : 0);
  if (form) is_interpreted_ = *form == 1;
  if (form == 0) workspace.playback.set_turtle_stepping(false);

  const double last_generation = viewport.get_last_generation();
  const auto generation =
      ui.show_slider("Generation##word generation", viewport.get_generation(), {0, last_generation, 1});
  if (generation && generation->value != viewport.get_generation())
    viewport.show_generation(static_cast<Generation>(std::clamp(generation->value, 0.0, last_generation)));

  const std::optional<std::uint64_t> current = get_current_symbol_index(viewport);
  if (std::exchange(previous_symbol_index_, current) != current && current &&
      (*current < first_visible_index_ || *current >= first_visible_index_ + visible_count_))
    first_visible_index_ = *current - std::min(*current, visible_count_ / word_row_count);
  const WordPage& page = workspace.inspector.get_page(
      viewport.get_derivation_request(), is_interpreted_ || is_stepping_turtle, first_visible_index_);
  if (!page.error_message.empty()) {
    ui.show_wrapped_text(capitalise_first_letter(page.error_message) + '.', colours::warning);
    return;
  }
  if (first_visible_index_ >= page.word_size) first_visible_index_ = 0;
  show_word_page(ui, workspace, page);
  const std::uint64_t max_first_index =
      page.word_size - std::min(page.word_size, std::max<std::uint64_t>(visible_count_ / 2, 1));
  const double fraction =
      max_first_index > 0
          ? std::min(static_cast<double>(first_visible_index_) / static_cast<double>(max_first_index), 1.0)
          : 0;
  if (const auto dragged = ui.show_slider_track("word slider", fraction, ImGui::GetContentRegionAvail().x))
    first_visible_index_ =
        static_cast<std::uint64_t>(std::round(dragged->value * static_cast<double>(max_first_index)));
  ui.show_text(
      fmt::format("From symbol {} of {}", format_count(std::min(first_visible_index_ + 1, page.word_size)),
                  format_count(page.word_size)),
      colours::secondary_text, FontRole::small);
}

void InspectorPanel::show(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  const ImGuiScope panel = ui.begin_panel("inspector", rect, {14, 8});
  DerivationRequest request = workspace.viewport.get_derivation_request();
  request.generation.reset();
  const GrowthSeries& growth = workspace.inspector.get_growth_series(request);
  if (request.model) {
    show_word_section(ui, workspace);
    show_growth_section(ui, workspace, growth);
  }
  show_device_section(ui, workspace);
  if (request.model && !growth.points.empty())
    show_histogram(ui, find_growth_point(growth.points, workspace.viewport.get_generation()));
}

}  // namespace frond::gui
