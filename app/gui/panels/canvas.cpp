#include "app/gui/panels/canvas.hpp"

#include <fmt/format.h>

#include <SFML/Graphics/RectangleShape.hpp>
#include <SFML/Graphics/Sprite.hpp>
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace frond::gui {
namespace {

constexpr double zoom_per_notch = 1.25;

void handle_camera_input(ViewportController& viewport, const ScreenRect& rect, float scale) {
  const PointerState pointer = ImGuiSfmlBackend::get_pointer_state();
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && (pointer.delta.x != 0 || pointer.delta.y != 0)) {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !pointer.shift && viewport.get_frame().is_3d) {
      viewport.orbit_camera({pointer.delta.x / scale, pointer.delta.y / scale});
    } else {
      viewport.pan_camera({pointer.delta.x, pointer.delta.y});
    }
  }
  if (ImGui::IsItemHovered() && pointer.wheel_delta != 0)
    viewport.zoom_about({pointer.position.x - rect.left, pointer.position.y - rect.top},
                        std::pow(zoom_per_notch, pointer.wheel_delta));
}

// Returns where an image rendered with `frame_camera` appears under `camera`; empty beyond 1e6 pixels.
ScreenRect compute_image_rect(const Camera& frame_camera, const Camera& camera, const ScreenRect& canvas) {
  const double scale = camera.get_pixels_per_unit() / frame_camera.get_pixels_per_unit();
  const auto get_offset = [&](double Point::*axis) {
    return (frame_camera.view.centre.*axis - camera.view.centre.*axis +
            (frame_camera.view.centre_low.*axis - camera.view.centre_low.*axis)) *
           camera.get_pixels_per_unit();
  };
  const double x = (canvas.left + canvas.right) / 2 + get_offset(&Point::x);
  const double y = (canvas.top + canvas.bottom) / 2 - get_offset(&Point::y);
  const double half_width = scale * frame_camera.size.width / 2;
  const double half_height = scale * frame_camera.size.height / 2;
  if (!(std::abs(x) + std::abs(y) + half_width + half_height < 1e6)) return {};
  const auto round_to_pixel = [](double position) { return static_cast<float>(std::round(position)); };
  return {round_to_pixel(x - half_width), round_to_pixel(y - half_height), round_to_pixel(x + half_width),
          round_to_pixel(y + half_height)};
}

void draw_turtle(const UiContext& ui, const TurtlePose& pose, const Camera& camera, const ScreenRect& rect) {
  const Point position = camera.to_pixel(pose.position);
  const Point next_position = camera.to_pixel(pose.next_position);
  if (!(std::abs(position.x) + std::abs(position.y) < 1e6)) return;
  const double angle = std::atan2(next_position.y - position.y, next_position.x - position.x);
  const auto to_screen = [&](double along, double across) {
    return ImVec2(
        rect.left +
            static_cast<float>(position.x + ui.scale * (along * std::cos(angle) - across * std::sin(angle))),
        rect.top +
            static_cast<float>(position.y + ui.scale * (along * std::sin(angle) + across * std::cos(angle))));
  };
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  draw_list.AddTriangleFilled(to_screen(16, 0), to_screen(-7, 9.5), to_screen(-7, -9.5), IM_COL32_WHITE);
  draw_list.AddTriangleFilled(to_screen(12, 0), to_screen(-5.5, 7), to_screen(-5.5, -7), colours::turtle);
}

// Begins an overlay window at the top of the canvas.
ImGuiScope begin_overlay(const UiContext& ui, const ScreenRect& rect) {
  ImGui::SetNextWindowPos({(rect.left + rect.right) / 2, rect.top + ui.to_pixels(16)}, ImGuiCond_Always,
                          {0.5F, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colours::raised_background);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui.to_pixels(8));
  ImGui::Begin("card", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  return ImGuiScope(ImGui::End);
}

void show_status_overlay(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  const ViewportController& viewport = workspace.viewport;
  const std::optional<JobError>& error = viewport.get_error();
  const FrameResult& frame = viewport.get_frame();
  const bool has_error = error && error->kind != JobError::Kind::grammar;
  const bool is_blank = !frame.image.pixels.empty() && frame.stats.primitive_count == 0 &&
                        frame.generation == viewport.get_last_generation();
  if (!has_error && !is_blank && !frame.is_coarser) return;
  const ImGuiScope overlay = begin_overlay(ui, rect);
  ImGui::PushTextWrapPos(std::min(ui.to_pixels(520), rect.get_width() - ui.to_pixels(40)));
  if (has_error) {
    const bool is_too_large = error->kind == JobError::Kind::too_large;
    ui.show_text(is_too_large ? "Too large" : "Not drawn", colours::warning, FontRole::bold);
    ui.show_text(capitalise_first_letter(error->message));
    ui.record_item_rect("problem");
    if (viewport.can_retry() && ui.show_button(is_too_large ? "Draw anyway" : "Try again"))
      workspace.retry_failed_jobs();
  } else if (is_blank) {
    ui.show_text(fmt::format("Generation {} draws nothing. F and G draw a line.", frame.generation),
                 colours::secondary_text);
  } else {
    ui.show_text("So much overlaps here that the picture is coarser than a pixel.", colours::secondary_text);
    ui.record_item_rect("coarser");
  }
  ImGui::PopTextWrapPos();
}

}  // namespace

void upload_texture(sf::Texture& texture, const Image& image) {
  const sf::Vector2u size(image.size.width, image.size.height);
  if (texture.getSize() != size && !texture.create(size.x, size.y))
    throw std::runtime_error("the image exceeds the display's maximum OpenGL texture size");
  static_assert(sizeof(Colour) == 4, "SFML reads RGBA bytes");
  texture.update(reinterpret_cast<const sf::Uint8*>(image.pixels.data()));
}

bool Canvas::show(UiContext& ui, Workspace& workspace, const ScreenRect& rect) {
  ViewportController& viewport = workspace.viewport;
  const auto to_texture_size = [](float length) {
    return std::min(static_cast<std::uint32_t>(length), sf::Texture::getMaximumSize());
  };
  viewport.resize({to_texture_size(rect.get_width()), to_texture_size(rect.get_height())});
  const ImGuiScope panel = ui.begin_panel("canvas", rect, {0, 0}, no_scroll_flags);
  ui.show_invisible_button("canvas", {rect.get_width(), rect.get_height()},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
  const bool is_activated = ImGui::IsItemActivated();
  handle_camera_input(viewport, rect, ui.scale);

  const FrameResult& frame = viewport.get_frame();
  draw_state_ = {rect, {}, frame.background_colour, viewport.get_frame_count()};
  if (!frame.image.pixels.empty()) {
    if (std::exchange(uploaded_frame_count_, viewport.get_frame_count()) != viewport.get_frame_count())
      upload_texture(texture_, frame.image);
    draw_state_.image = compute_image_rect(frame.camera, viewport.get_camera(), rect);
    texture_.setSmooth(draw_state_.image.get_width() != static_cast<float>(texture_.getSize().x));
  } else if (workspace.get_model()) {
    draw_state_.background_colour =
        workspace.get_model()->render_settings.background.value_or(frame.background_colour);
  }
  if (frame.pose) draw_turtle(ui, *frame.pose, viewport.get_camera(), rect);
  show_status_overlay(ui, workspace, rect);
  return is_activated;
}

void Canvas::draw(sf::RenderTarget& target) const {
  const auto& [canvas, image, background_colour, frame_count] = draw_state_;
  if (canvas.get_width() < 1 || canvas.get_height() < 1) return;
  const sf::Vector2f window_size(target.getSize());
  sf::View clip({canvas.left, canvas.top, canvas.get_width(), canvas.get_height()});
  clip.setViewport({canvas.left / window_size.x, canvas.top / window_size.y,
                    canvas.get_width() / window_size.x, canvas.get_height() / window_size.y});
  target.setView(clip);

  // Fill only the area around the image.
  const auto fill_rect = [&, colour = sf::Color(background_colour.red, background_colour.green,
                                                background_colour.blue)](const ScreenRect& rect) {
    if (rect.get_width() <= 0 || rect.get_height() <= 0) return;
    sf::RectangleShape shape({rect.get_width(), rect.get_height()});
    shape.setPosition(rect.left, rect.top);
    shape.setFillColor(colour);
    target.draw(shape, sf::BlendNone);
  };
  ScreenRect remaining = canvas;
  fill_rect(remaining.cut_top(std::max(image.top - remaining.top, 0.0F)));
  fill_rect(remaining.cut_bottom(std::max(remaining.bottom - image.bottom, 0.0F)));
  fill_rect(remaining.cut_left(std::max(image.left - remaining.left, 0.0F)));
  fill_rect(remaining.cut_right(std::max(remaining.right - image.right, 0.0F)));
  if (image.get_width() <= 0) return;
  sf::Sprite sprite(texture_);
  sprite.setPosition(image.left, image.top);
  const sf::Vector2f size(texture_.getSize());
  sprite.setScale(image.get_width() / size.x, image.get_height() / size.y);
  target.draw(sprite, sf::BlendNone);
}

}  // namespace frond::gui
