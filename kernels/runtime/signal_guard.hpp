#pragma once

#include <array>
#include <csignal>
#include <cstddef>

namespace frond {

// Restores the process's signal dispositions when it goes out of scope. A driver that is built on LLVM
// replaces them, even SIG_IGN, when it loads or compiles, and then loses signals that were meant for the
// application.
class SignalDispositionGuard {
 public:
  SignalDispositionGuard() {
    for (int number = 1; number < standard_signal_end; ++number)
      sigaction(number, nullptr, get_saved(number));
  }

  ~SignalDispositionGuard() {
    for (int number = 1; number < standard_signal_end; ++number) {
      struct sigaction current {};
      if (sigaction(number, nullptr, &current) == 0 && current.sa_handler != get_saved(number)->sa_handler)
        sigaction(number, get_saved(number), nullptr);
    }
  }

  SignalDispositionGuard(const SignalDispositionGuard&) = delete;
  SignalDispositionGuard& operator=(const SignalDispositionGuard&) = delete;

 private:
  static constexpr int standard_signal_end = 32;

  struct sigaction* get_saved(int number) { return &saved_[static_cast<std::size_t>(number)]; }

  std::array<struct sigaction, standard_signal_end> saved_{};
};

}  // namespace frond
