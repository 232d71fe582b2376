#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/common/error_reporting.hpp"
#include "kernels/derive/derivation.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "language/grammar/word_format.hpp"
#include "language/source/number_format.hpp"
#include "library/scene/scene.hpp"

namespace frond {
namespace {

constexpr std::uint32_t group_size = 8;
constexpr std::uint64_t default_input_size = std::uint64_t{8} * group_size;
constexpr std::uint64_t max_word_size = 100'000;

std::string format_range(const Grammar& grammar, const HostWord& word, std::size_t first_index,
                         std::size_t count) {
  std::string text;
  append_word_text(text, grammar,
                   std::span(word.symbols).subspan(first_index, std::min(count, word.size() - first_index)),
                   std::span(word.parameters).subspan(first_index * word.stride), word.stride);
  return text;
}

// The input, per-group counts and offsets, and output of one generation on the device.
struct GenerationTrace {
  Generation generation = 0;
  HostWord input;
  TileTrace tiles;
  HostWord output;
};

// Without `requested_generation`, traces the last early generation whose table fits on a screen.
GenerationTrace trace_generation(DeviceContext& device, const Model& model,
                                 std::optional<Generation> requested_generation) {
  const Generation last_generation = requested_generation.value_or(
      model.has_unresolved_generations ? max_default_generations
                                       : std::clamp(model.generations, 1U, max_default_generations));
  Derivation derivation(device, *model.grammar);
  Word word = derivation.derive_word({.generation = 0, .is_incremental = true});
  GenerationTrace trace;
  do {
    trace.input = download_word(device, word);
    word = derivation.derive_word({.generation = ++trace.generation, .is_incremental = true}, &trace.tiles);
    if (const std::uint64_t size = std::max(trace.tiles.output.size(), word.size()); size > max_word_size) {
      throw TooLargeError(
          fmt::format("explain shows words of up to {} symbols, and generation {} has {}; try a smaller -n",
                      format_count(max_word_size), trace.generation, format_count(size)));
    }
    trace.output = download_word(device, trace.tiles.output);
  } while (trace.generation < last_generation && (requested_generation || word.size() <= default_input_size));
  return trace;
}

void print_group_table(const Grammar& grammar, const GenerationTrace& trace) {
  std::vector<std::string> inputs;
  std::size_t column_width = group_size;
  for (std::size_t first_index = 0; first_index < trace.input.size(); first_index += group_size) {
    column_width =
        std::max(column_width,
                 inputs.emplace_back(format_range(grammar, trace.input, first_index, group_size)).size());
  }
  fmt::print("group  {:<{}}  count  offset  output\n", "input", column_width);
  for (std::size_t group = 0; group < inputs.size(); ++group) {
    const std::uint64_t count = trace.tiles.counts[group];
    const std::uint64_t offset = trace.tiles.offsets[group];
    fmt::print("{:>5}  {:<{}}  {:>5}  {:>6}  {}\n", group, inputs[group], column_width, count, offset,
               format_range(grammar, trace.output, offset, count));
  }
}

}  // namespace

int run_explain(const CommandRequest& request) {
  const Model model = load_requested_model(request);
  print_notes(model);
  if (request.overrides.generations == 0U)
    throw std::runtime_error("generation 0 is the axiom, which no rule makes; try -n 1");

  const DeviceInfo device_info = select_requested_device(request);
  LaunchConfig launch_config = choose_launch_config(device_info);
  launch_config.group_size = group_size;
  launch_config.run_length = launch_config.max_run_length = launch_config.staged_run_length = 1;
  DeviceContext device(device_info, launch_config);
  GenerationTrace trace;
  run_with_source_errors(model,
                         [&] { trace = trace_generation(device, model, request.overrides.generations); });

  fmt::print(R"(Generation {} from generation {}, on {}, in work-groups of {}.

The word has {}:
{}

Three stages rewrite it. No work-group waits for another; each launch sees all that the last one wrote.
  count    each group picks a rule for each of its symbols, and adds up how long their successors are
  scan     a prefix sum of the counts tells each group where its successors start
  scatter  each group writes its successors from that offset on, into a second buffer

)",
             trace.generation, trace.generation - 1, device_info.name, group_size,
             format_with_noun(format_count(trace.input.size()), "symbol"),
             format_range(*model.grammar, trace.input, 0, trace.input.size()));
  print_group_table(*model.grammar, trace);
  fmt::print("\nThe new word has {}:\n{}\n", format_with_noun(format_count(trace.output.size()), "symbol"),
             format_range(*model.grammar, trace.output, 0, trace.output.size()));
  return 0;
}

}  // namespace frond
