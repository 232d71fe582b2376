#pragma once

#include <cstdint>

#include "kernels/derive/host_rewriter.hpp"

namespace frond {

// Decides how long a pass the host may run. It counts work and not time, so that a command always hands over
// at the same pass.
class HostBudget {
 public:
  explicit HostBudget(DeviceContext& device) : device_(device) {}

  [[nodiscard]] HostRewriter::Limits get_limits() const;
  // Records a pass that the host has run.
  void add_pass(std::uint64_t step_count);

 private:
  DeviceContext& device_;
  std::uint64_t long_pass_steps_ = 0;  // in passes that an open device might have run
};

}  // namespace frond
