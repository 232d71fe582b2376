#include <fmt/format.h>

#include <cxxopts.hpp>
#include <string>
#include <utility>
#include <vector>

#include "app/common/driver_environment.hpp"
#include "app/common/error_reporting.hpp"
#include "app/common/export_options.hpp"
#include "app/common/options.hpp"
#include "app/common/signal_cleanup.hpp"
#include "app/gui/main_window.hpp"
#include "app/gui/platform/x11_connection.hpp"
#include "app/gui/workspace/workspace.hpp"

namespace frond::gui {
namespace {

// Throws for an error that only `overrides` cause. An error in the text itself is shown in the window.
void check_overrides(const Source& source, const Overrides& overrides) {
  if (overrides.constants.empty() && !overrides.entry && !overrides.colouring) return;
  try {
    read_model(source, {});
  } catch (const SourceError&) {
    return;
  }
  read_model(source, overrides);
}

int run_gui(int argument_count, const char* const* arguments) {
  cxxopts::Options options("frond-gui",
                           "Edits an L-system in a window, and redraws it as you type. F1 gives help there.");
  options.custom_help(
      "[GRAMMAR] [OPTION...]\n\nGRAMMAR is a path, - for standard input, or a bundled name; "
      "pythagoras if none is given.");
  options.set_width(100);
  add_grammar_options(options);
  options.add_options(
      "", {{"view", "Centre and width in turtle units, or the whole drawing; by default the grammar's view",
            cxxopts::value<std::string>(), "X,Y,WIDTH|fit"},
           {"report", "Append a line of JSON to FILE for each frame, for programs that drive the window",
            cxxopts::value<std::string>()->default_value(""), "FILE"},
           {"version", "Show the version"}});
  const cxxopts::ParseResult parsed = options.parse(argument_count, arguments);
  if (parsed.count("help") > 0) {
    fmt::print("{}", options.help());
    return 0;
  }
  if (parsed.count("version") > 0) {
    print_version("frond-gui");
    return 0;
  }
  const std::vector<std::string>& grammars = parsed.unmatched();
  if (grammars.size() > 1)
    throw UsageError(fmt::format("one grammar at a time: '{}' is a second", grammars[1]));
  Overrides overrides = parse_overrides(parsed);
  if (parsed.count("view") > 0) overrides.view.emplace(parse_view_option(parsed["view"].as<std::string>()));
  Source source = grammars.empty() ? load_bundled_source("pythagoras") : load_source(grammars[0]);
  check_overrides(source, overrides);

  apply_driver_environment();  // while there is only one thread
  install_signal_cleanup();
  X11Connection x11_connection;
  Workspace workspace(Document(std::move(source), overrides), get_user_directories(),
                      get_device_selector(parsed));
  run_main_window(x11_connection, workspace, parsed["report"].as<std::string>());
  return 0;
}

}  // namespace
}  // namespace frond::gui

int main(int argc, char** argv) {
  return frond::run_reporting_errors("frond-gui", [&] { return frond::gui::run_gui(argc, argv); });
}
