#pragma once

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Texture.hpp>
#include <cstdint>

#include "app/gui/widgets/ui_context.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {

// Throws std::runtime_error if `image` exceeds the maximum OpenGL texture size.
void upload_texture(sf::Texture& texture, const Image& image);

// Shows the viewport's last frame, translated and scaled to the current camera, and handles camera input.
class Canvas {
 public:
  // Returns true if a mouse button was pressed on the canvas.
  bool show(UiContext& ui, Workspace& workspace, const ScreenRect& rect);
  void hide() { draw_state_ = {}; }

  // Call before ImGui renders. Blending is disabled, since it is slow in software OpenGL.
  void draw(sf::RenderTarget& target) const;

  struct DrawState {
    ScreenRect canvas;
    ScreenRect image;
    Colour background_colour;
    std::uint64_t frame_count = 0;

    bool operator==(const DrawState&) const = default;
  };
  // Changes whenever the output of draw() would change.
  [[nodiscard]] const DrawState& get_draw_state() const { return draw_state_; }

 private:
  sf::Texture texture_;
  std::uint64_t uploaded_frame_count_ = 0;
  DrawState draw_state_;
};

}  // namespace frond::gui
