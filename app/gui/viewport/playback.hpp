#pragma once

#include <cstdint>

#include "app/gui/viewport/viewport_controller.hpp"

namespace frond::gui {

// Animates the viewport through the generations or, in turtle stepping mode, through the word's symbols.
class Playback {
 public:
  explicit Playback(ViewportController& viewport) : viewport_(viewport) {}

  [[nodiscard]] bool is_playing() const { return is_playing_; }
  // In generations or turtle steps.
  [[nodiscard]] std::uint64_t get_position() const {
    return viewport_.get_turtle_step().value_or(viewport_.get_generation());
  }
  [[nodiscard]] std::uint64_t get_end_position() const;

  // At the end position, restarts from 0.
  void toggle_playing(Clock::time_point now);
  void pause() { is_playing_ = false; }
  void seek(std::uint64_t position);
  void step_once(bool is_forward);
  void set_turtle_stepping(bool is_enabled);

  void update(Clock::time_point now);

 private:
  void show_position(std::uint64_t position);

  ViewportController& viewport_;
  bool is_playing_ = false;
  Clock::time_point last_advance_time_;
};

}  // namespace frond::gui
