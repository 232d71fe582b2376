#pragma once

#include <string>
#include <system_error>

#include "frond/errors.hpp"

namespace frond {

// A system call on a file failed. what() is `action`, then the description of the errno value `error_number`.
class SystemFileError : public FileError {
 public:
  SystemFileError(int error_number, const std::string& action)
      : FileError(action + ": " + std::generic_category().message(error_number)),
        error_number_(error_number) {}

  [[nodiscard]] std::error_code get_code() const { return {error_number_, std::generic_category()}; }

 private:
  int error_number_;
};

}  // namespace frond
