#pragma once

#include <cstdlib>

#include "frond/device.hpp"

namespace frond {

// Call this before list_devices, while no other thread reads the environment.
inline void apply_driver_environment() {
  for (const auto& [name, value] : get_driver_environment()) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

}  // namespace frond
