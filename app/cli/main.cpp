#include "app/cli/command_request.hpp"
#include "app/common/error_reporting.hpp"
#include "app/common/signal_cleanup.hpp"
#include "library/io/output_file.hpp"

int main(int argc, char** argv) {
  return frond::run_reporting_errors("frond", [&] {
    frond::install_signal_cleanup();
    const auto request = frond::parse_request({argv, static_cast<std::size_t>(argc)});
    const int exit_status = request ? request->handler(*request) : 0;
    // A full disk may be reported only by the final flush.
    frond::OutputFile("-").commit();
    return exit_status;
  });
}
