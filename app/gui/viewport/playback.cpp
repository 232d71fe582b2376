#include "app/gui/viewport/playback.hpp"

#include <algorithm>

namespace frond::gui {

std::uint64_t Playback::get_end_position() const {
  return viewport_.get_turtle_step() ? viewport_.get_frame().turtle_step_count
                                     : viewport_.get_last_generation();
}

void Playback::show_position(std::uint64_t position) {
  position = std::min(position, get_end_position());
  if (viewport_.get_turtle_step()) {
    viewport_.show_turtle_step(position);
  } else {
    viewport_.show_generation(static_cast<Generation>(position));
  }
}

void Playback::toggle_playing(Clock::time_point now) {
  is_playing_ = !is_playing_;
  last_advance_time_ = now;
  if (is_playing_ && get_position() >= get_end_position()) show_position(0);
}

void Playback::seek(std::uint64_t position) {
  pause();
  show_position(position);
}

void Playback::step_once(bool is_forward) {
  seek(is_forward ? get_position() + 1 : std::max<std::uint64_t>(get_position(), 1) - 1);
}

void Playback::set_turtle_stepping(bool is_enabled) {
  pause();
  if (is_enabled != viewport_.get_turtle_step().has_value())
    viewport_.show_turtle_step(is_enabled ? std::optional<std::uint64_t>(0) : std::nullopt);
}

void Playback::update(Clock::time_point now) {
  if (!is_playing_ || !viewport_.is_up_to_date()) return;
  if (get_position() >= get_end_position() || viewport_.get_error()) {
    pause();
    return;
  }
  // At least 8 symbols or 2 generations per second; faster if playback would exceed 40 s or 6 s.
  const auto length = static_cast<double>(get_end_position());
  const double steps_per_second =
      viewport_.get_turtle_step() ? std::max(8.0, length / 40) : std::max(2.0, length / 6);
  const double due_step_count =
      std::chrono::duration<double>(now - last_advance_time_).count() * steps_per_second;
  if (due_step_count < 1) return;
  last_advance_time_ = now;
  // On a slow device, advance by at most 1/20 s of playback per frame.
  show_position(get_position() +
                static_cast<std::uint64_t>(std::min(due_step_count, std::max(steps_per_second / 20, 1.0))));
}

}  // namespace frond::gui
