#include "app/common/error_reporting.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cxxopts.hpp>
#include <new>

namespace frond {
namespace {

int report_error(const std::string& message, int exit_status) {
  std::fputs((message + '\n').c_str(), stderr);
  return exit_status;
}

}  // namespace

void print_notes(std::string_view subject, std::span<const std::string> notes) {
  for (const std::string& note : notes) fmt::print(stderr, "{}: note: {}\n", subject, note);
}

void print_notes(const Model& model) { print_notes(model.source.name, model.notes); }

int run_reporting_errors(const std::string& program, const std::function<int()>& action) {
  const auto report_usage_error = [&](const std::exception& error) {
    return report_error(
        fmt::format("{0}: error: {1}\nnote: '{0} --help' shows how to use it", program, error.what()), 2);
  };
  try {
    return action();
  } catch (const UsageError& error) {
    return report_usage_error(error);
  } catch (const cxxopts::exceptions::exception& error) {
    return report_usage_error(error);
  } catch (const SourceError& error) {
    return report_error(error.what(), 1);
  } catch (const std::bad_alloc&) {
    return report_error(program + ": error: the host is out of memory", 1);
  } catch (const std::exception& error) {
    return report_error(fmt::format("{}: error: {}", program, error.what()), 1);
  }
}

}  // namespace frond
