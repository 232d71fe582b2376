// Times frond's stages in a warm process, for bench/run.py. Prints the device that it opened, then writes one
// line of JSON to standard output for each JSON request line on standard input.
// Usage: frond_probe [DEVICE]

#include <iostream>
#include <optional>
#include <string>

#include "app/common/driver_environment.hpp"
#include "bench/probe/memory.hpp"
#include "bench/probe/tasks.hpp"

namespace {

using namespace frond;
using probe::Json;

void send_reply(const Json& reply) {
  std::cout << reply.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
}

Json handle_request(const Device& device, const Json& request) try {
  probe::reset_peaks();
  Json reply = probe::run_task(device, request);
  reply["resident_bytes"] = probe::get_peak_resident_bytes();
  reply["device_bytes"] = probe::get_peak_device_bytes();
  return reply;
} catch (const std::exception& error) {
  return {{"error", error.what()}};
}

}  // namespace

int main(int argc, char** argv) try {
  apply_driver_environment();
  const DeviceInfo device_info = choose_device(list_devices(), argc > 1 ? argv[1] : "");
  std::optional<Device> device(std::in_place, device_info);
  send_reply({{"device", device_info.name},
              {"is_gpu", device_info.kind != DeviceKind::cpu},
              {"compute_units", device_info.compute_units}});
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = Json::parse(line);
    // Reopening frees the buffer pool, which would count towards the next request's peak memory.
    if (request.value("reopens", false)) device.emplace(device_info);
    send_reply(handle_request(*device, request));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
