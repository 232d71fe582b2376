#include "app/gui/frame_report.hpp"

#include <nlohmann/json.hpp>

namespace frond::gui {

std::string format_frame_report(const UiContext& ui, Workspace& workspace, std::uint64_t window_id,
                                bool is_idle) {
  const FrameResult& frame = workspace.viewport.get_frame();
  const Prompt* prompt = workspace.dialog_queue.get_prompt();
  nlohmann::json line{
      {"nanoseconds", std::chrono::nanoseconds(Clock::now().time_since_epoch()).count()},
      {"window", window_id},
      {"settled", is_idle},
      {"text", workspace.get_document().get_source().bytes},
      {"error_line", workspace.get_text_error() != nullptr ? workspace.get_text_error()->position.line : 0},
      {"question", prompt != nullptr ? prompt->title : ""},
      {"paintings", workspace.viewport.get_frame_count()},
      {"painted_width", frame.image.size.width},
      {"rough", frame.is_preview},
      {"segments", frame.stats.lines},
      {"grow_ms", frame.derive_milliseconds},
      {"paint_ms", frame.render_milliseconds},
      {"device", frame.device_name},
      {"controls", nlohmann::json::object()}};
  for (const auto& [name, rect] : ui.item_rects)
    line["controls"][name] = {rect.left, rect.top, rect.right, rect.bottom};
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace frond::gui
