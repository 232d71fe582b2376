#pragma once

#include <string>

#include "kernels/runtime/device_context.hpp"
#include "kernels/runtime/opencl.hpp"

namespace frond {

// Builds programs for one device and launch configuration, or loads them from the kernel cache.
class Compiler {
 public:
  Compiler(cl::Context context, cl::Device device, const LaunchConfig& launch_config);

  // Throws DeviceError with the build log if the source does not compile, and cl::Error for other failures.
  [[nodiscard]] cl::Program build(const Program& program) const;

 private:
  [[nodiscard]] cl::Program compile(const Program& program, const std::string& text) const;

  cl::Context context_;
  cl::Device device_;
  std::string options_;
  bool stores_programs_;
};

}  // namespace frond
