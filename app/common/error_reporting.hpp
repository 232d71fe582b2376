#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "frond/model.hpp"

namespace frond {

// An invalid command line: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Both print to standard error.
void print_notes(std::string_view subject, std::span<const std::string> notes);
void print_notes(const Model& model);

// Runs `action`, and converts its exceptions to a message and an exit status: 2 for a usage error, 1 for any
// other failure.
int run_reporting_errors(const std::string& program, const std::function<int()>& action);

}  // namespace frond
