#pragma once

#include <cstdint>

// Memory usage of the process, measured outside the engine.
namespace frond::probe {

// Counts OpenCL buffers, whether in use or pooled.
std::uint64_t get_peak_device_bytes();

std::uint64_t get_peak_resident_bytes();

// Resets both peaks to the current usage.
void reset_peaks();

}  // namespace frond::probe
