#include "kernels/runtime/compiler.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <utility>

#include "kernels/runtime/host_memory.hpp"
#include "kernels/runtime/kernel_cache.hpp"
#include "kernels/runtime/signal_guard.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

// PoCL crashes or hangs where an allocation fails. It compiles in about 135 MiB, beside 64 MiB of malloc
// arena for each thread, and returns a program's binary through a buffer of 256 MiB.
constexpr std::uint64_t min_compile_bytes = std::uint64_t{256} << 20;
constexpr std::uint64_t min_get_binary_bytes = std::uint64_t{352} << 20;

void require_compiler_memory() {
  const std::uint64_t unused_bytes = get_unused_address_space();
  if (unused_bytes >= min_compile_bytes) return;
  throw DeviceError(
      fmt::format("compiling the kernels needs {} of memory, and 'ulimit -v' or 'ulimit -d' leaves {}",
                  format_bytes(min_compile_bytes), format_bytes(unused_bytes)));
}

// Never throws cl::Error, which would hide the build failure itself.
std::string get_build_log(const cl::Program& program, const cl::Device& device) try {
  std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
  log.erase(log.find_last_not_of(" \n") + 1);
  return log.empty() ? "(no build log)" : log;
} catch (const cl::Error& error) {
  return fmt::format("(no build log: {})", describe_opencl_error(error));
}

// Returns none if the driver rejects the binary, as after an update that kept its version string.
std::optional<cl::Program> build_from_binary(const cl::Context& context, const cl::Device& device,
                                             const std::string& binary) {
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int status = CL_SUCCESS;
  cl::Program loaded(clCreateProgramWithBinary(context(), 1, &device(), &size, &bytes, nullptr, &status));
  if (status == CL_SUCCESS) status = clBuildProgram(loaded(), 0, nullptr, nullptr, nullptr, nullptr);
  if (status == CL_INVALID_BINARY || status == CL_BUILD_PROGRAM_FAILURE) return std::nullopt;
  if (status != CL_SUCCESS) throw cl::Error(status, "loading a built program");
  return loaded;
}

}  // namespace

Compiler::Compiler(cl::Context context, cl::Device device, const LaunchConfig& launch_config)
    : context_(std::move(context)),
      device_(std::move(device)),
      options_(fmt::format(
          "-cl-std=CL1.2 -w -DGROUP_SIZE={}u -DRUN_LENGTH={}u -DSTAGED_RUN_LENGTH={}u -DUNALIGNED_LOADS={:d}",
          launch_config.group_size, launch_config.run_length, launch_config.staged_run_length,
          launch_config.unaligned_loads)),
      stores_programs_(launch_config.stores_programs) {
  // A GPU's approximate division would derive different words from a CPU wherever a condition depends on it.
  const bool rounds_natively =
      !launch_config.emulates_rounding &&
      (device_.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  options_ += rounds_natively ? " -DNATIVE_ROUNDING=1 -cl-fp32-correctly-rounded-divide-sqrt"
                              : " -DNATIVE_ROUNDING=0";
}

cl::Program Compiler::build(const Program& program) const {
  const SignalDispositionGuard signal_guard;
  std::string text;
  for (const SourceFile& file : program.sources)
    text += fmt::format("#line 1 \"{}\"\n{}\n", file.name, file.text);
  if (!stores_programs_ || !get_kernel_cache()) return compile(program, text);

  const std::filesystem::path binary_path = get_program_binary_path(
      *get_kernel_cache(),
      fmt::format("{}\n{}\n{}\n{}{}\n{}", device_.getInfo<CL_DEVICE_NAME>(),
                  device_.getInfo<CL_DEVICE_VERSION>(), device_.getInfo<CL_DRIVER_VERSION>(), options_,
                  program.defines, text));
  if (const std::optional<std::string> binary = load_program_binary(binary_path)) {
    if (std::optional<cl::Program> loaded = build_from_binary(context_, device_, *binary))
      return std::move(*loaded);
  }
  cl::Program built = compile(program, text);
  if (get_unused_address_space() < min_get_binary_bytes) return built;
  const std::vector<unsigned char> binary = built.getInfo<CL_PROGRAM_BINARIES>().front();
  save_program_binary(binary_path, {reinterpret_cast<const char*>(binary.data()), binary.size()});
  return built;
}

cl::Program Compiler::compile(const Program& program, const std::string& text) const {
  require_compiler_memory();
  cl::Program built(context_, text);
  // The C++ binding requests the log after any failure, and would report that request's error instead.
  const cl_int status =
      clBuildProgram(built(), 0, nullptr, (options_ + program.defines).c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw DeviceError(fmt::format("the OpenCL compiler of {} failed to build the {} kernels:\n{}{}",
                                  device_.getInfo<CL_DEVICE_NAME>(), program.name,
                                  get_build_log(built, device_), diagnose_kernel_cache()));
  }
  if (status != CL_SUCCESS) throw cl::Error(status, "clBuildProgram");
  return built;
}

}  // namespace frond
