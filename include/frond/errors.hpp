#pragma once

// Every exception that the library throws derives from frond::Error, apart from std::bad_alloc and those of
// the caller's own callbacks. Messages are written for the user, and may continue with lines that start
// "note:".

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace frond {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Both are 1-based; columns count characters. Line 0 denotes the whole file.
struct SourcePosition {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool operator==(const SourcePosition&) const = default;
};

struct Diagnostic {
  SourcePosition position;
  std::string message;
};

// An error in a grammar. what() is "FILE:LINE:COLUMN: error: MESSAGE", then the source line and a caret.
class SourceError : public Error {
 public:
  SourceError(const std::string& formatted_message, Diagnostic diagnostic)
      : Error(formatted_message), diagnostic_(std::move(diagnostic)) {}

  [[nodiscard]] const Diagnostic& get_diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

// An argument or option has an invalid value.
class ArgumentError : public Error {
 public:
  using Error::Error;
};

// A file cannot be read or written.
class FileError : public Error {
 public:
  using Error::Error;
};

// An OpenCL call failed, or there is no usable device.
class DeviceError : public Error {
 public:
  using Error::Error;
};

// The work exceeds the device's memory, or a limit in the options.
class TooLargeError : public Error {
 public:
  using Error::Error;
};

}  // namespace frond
