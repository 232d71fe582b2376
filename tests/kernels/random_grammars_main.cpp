// Differential test: compares random grammars that combine all features with the reference rewriter and
// turtle.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "app/common/driver_environment.hpp"
#include "app/common/error_reporting.hpp"
#include "app/common/options.hpp"
#include "kernels/scene/geometry_stream.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/printer/canonical_form.hpp"
#include "language/printer/grammar_format.hpp"
#include "language/printer/printer.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/support/geometry_assertions.hpp"
#include "tests/support/random/test_case_generator.hpp"
#include "tests/support/random/test_rng.hpp"
#include "tests/support/word_assertions.hpp"

namespace frond {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

// Uses the same programs, with sizes so small that short words span several chunks and use instancing.
LaunchConfig make_fine_grained_config(LaunchConfig launch_config) {
  launch_config.min_chunk = launch_config.max_chunk = 32;
  launch_config.saturating_groups = 3;
  launch_config.max_span_stores = 4;
  launch_config.min_instanced_symbols = 0;
  return launch_config;
}

// Tropism and levelling can amplify rounding errors without bound, so that no single-precision turtle matches
// the reference. Detects that by perturbing the reference turtle with a turn or pitch of 1e-5 degrees, about
// one float rounding error, after each command.
bool is_stable_under_rounding(Grammar grammar, Generation generation) {
  const reference::Word word =
      reference::apply_interpretation(grammar, reference::derive_word(grammar, generation), generation);
  const auto first_perturbation_symbol = static_cast<Symbol>(grammar.alphabet.size());
  const reference::Geometry unperturbed = reference::run_turtle(grammar, word, *grammar.angle_degrees);
  for (const Command command : {Command::turn_left, Command::pitch_up}) {
    if (command == Command::pitch_up && !unperturbed.is_3d) break;
    for (const double degrees : {-1e-5, 1e-5})
      grammar.alphabet.push_back({.name = {}, .command = command, .default_argument = degrees});
  }
  TestRng rng(0);
  reference::Word perturbed{.symbols = {}, .stride = word.stride};
  for (std::size_t position = 0; position < word.size(); ++position) {
    perturbed.symbols.push_back(word.symbols[position]);
    for (const float value : word.get_parameters(grammar, position)) perturbed.parameters.push_back(value);
    if (grammar.alphabet[word.symbols[position]].command != Command::none)
      perturbed.symbols.push_back(static_cast<Symbol>(
          first_perturbation_symbol + rng.next_below(grammar.alphabet.size() - first_perturbation_symbol)));
    perturbed.parameters.resize(perturbed.size() * word.stride);
  }
  return check_primitives_near(reference::run_turtle(grammar, perturbed, *grammar.angle_degrees), unperturbed,
                               {1e-5, 1e-5});
}

// Log-uniform, from a size that gives about `max_slice_count` slices to one that holds the whole word. Each
// slice costs several blocking reads, so that count bounds the run time.
std::uint64_t choose_slice_symbols(const Grammar& grammar, std::uint32_t seed) {
  constexpr double max_slice_count = 24;
  constexpr double min_slice_size = 3;
  const reference::Word word = reference::derive_word(grammar, *grammar.generations);
  const auto word_size = static_cast<double>(
      std::max(word.size(), reference::apply_interpretation(grammar, word, *grammar.generations).size()));
  const double min_size = std::max(word_size / max_slice_count, min_slice_size);
  const double max_size = std::max(1.25 * word_size, min_size);
  // The constant decorrelates this from the generators that use `seed` and its complement.
  const double exponent = TestRng(seed ^ 0x9e3779b9U).next_float(0, 1);
  // The planner divides `slice_symbols` by the memory that a module with parameters needs.
  constexpr std::uint64_t scale = 1 << 20;
  return static_cast<std::uint64_t>(min_size * std::pow(max_size / min_size, exponent)) *
         divide_up(scale, get_slice_size(scale, get_parameter_stride(grammar)));
}

// A third of the grammars run only on the device. The rest start on the host, with a log-uniform limit.
std::uint64_t choose_max_host_steps(std::uint32_t seed) {
  return seed % 3 == 0 ? 0
                       : static_cast<std::uint64_t>(std::exp2(TestRng(seed ^ 0x85ebca6bU).next_float(5, 16)));
}

struct ResultCounts {
  std::uint32_t failed = 0;
  std::uint32_t drawn = 0;
  std::uint32_t rejected = 0;
  std::uint32_t ill_conditioned = 0;
  std::uint32_t sliced_words = 0;  // with more than one slice
  std::uint32_t sliced_geometries = 0;
};

AssertionResult check_turtle_throws(DeviceContext& device, const Grammar& grammar,
                                    const GeometryOptions& options) try {
  stream_geometry(device, grammar, options, [](const PrimitiveBuffers&) {});
  return AssertionFailure() << "expected a GrammarError for an unmatched polygon brace";
} catch (const GrammarError&) {
  return AssertionSuccess();
}

AssertionResult check_geometry(DeviceContext& device, const RandomTestCase& test_case,
                               std::uint64_t slice_symbols, ResultCounts& counts) {
  const Grammar& grammar = test_case.grammar;
  const Generation generation = *grammar.generations;
  GeometryOptions options{{.generation = generation, .slice_symbols = slice_symbols},
                          {*grammar.angle_degrees, test_case.colouring}};
  try {
    if (test_case.turtle_features.uses_single_precision() && !is_stable_under_rounding(grammar, generation)) {
      ++counts.ill_conditioned;
      return AssertionSuccess();
    }
    AssertionResult comparison =
        check_turtle_output(device, grammar, generation, *grammar.angle_degrees, test_case.colouring);
    ++counts.drawn;
    if (!comparison) return comparison;
  } catch (const std::out_of_range&) {
    ++counts.rejected;
    if (AssertionResult result = check_turtle_throws(device, grammar, options); !result)
      return result << ", in slices";
    options.derivation.slice_symbols = no_limit;
    return check_turtle_throws(device, grammar, options);
  }
  std::size_t slice_count = 0;
  AssertionResult comparison = check_sliced_turtle_output(device, grammar, options, &slice_count);
  counts.sliced_geometries += slice_count > 1 ? 1 : 0;
  return comparison << ", in " << slice_count << " slices";
}

AssertionResult check_test_case(DeviceContext& device, const RandomTestCase& test_case,
                                std::uint64_t slice_symbols, ResultCounts& counts) try {
  const Grammar& grammar = test_case.grammar;
  if (AssertionResult comparison = check_derivation(device, grammar, *grammar.generations); !comparison)
    return comparison;
  std::size_t slice_count = 0;
  if (AssertionResult comparison =
          check_sliced_derivation(device, grammar, *grammar.generations, slice_symbols, &slice_count);
      !comparison)
    return comparison;
  counts.sliced_words += slice_count > 1 ? 1 : 0;
  return check_geometry(device, test_case, slice_symbols, counts);
} catch (const std::exception& error) {
  return AssertionFailure() << error.what();
}

std::string format_for_report(const Grammar& grammar) try {
  return print_grammar({grammar});
} catch (const GrammarError&) {
  return "# This text does not parse to exactly the same grammar.\n" +
         printer::format_grammar(to_canonical_form(grammar), {}, printer::PrintStyle::labelled);
}

int run_random_grammars(int argc, char** argv) {
  cxxopts::Options options("frond_random_grammars", "Compares random grammars with the serial reference");
  auto add_option = options.add_options();
  add_option("count", "Number of grammars", cxxopts::value<std::uint32_t>()->default_value("10000"));
  add_option("seed", "Seed of the first grammar", cxxopts::value<std::uint32_t>()->default_value("0"));
  add_option("device", "Device selector, as for frond", cxxopts::value<std::string>());
  add_option("h,help", "Show this help");
  options.parse_positional("count");
  options.positional_help("[COUNT]");
  const cxxopts::ParseResult parsed = options.parse(argc, argv);
  if (parsed.count("help") > 0) {
    fmt::print("{}", options.help());
    return 0;
  }

  apply_driver_environment();
  const DeviceInfo info = choose_device(list_devices(), get_device_selector(parsed));
  DeviceContext default_device(info);
  DeviceContext fine_grained_device(info, make_fine_grained_config(choose_launch_config(info)));
  const auto count = parsed["count"].as<std::uint32_t>();
  ResultCounts counts;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t seed = parsed["seed"].as<std::uint32_t>() + index;
    if (index > 0 && index % 1000 == 0)
      fmt::print(stderr, "{} of the first {} failed\n", counts.failed, index);
    const RandomTestCase test_case = generate_random_test_case(seed);
    const std::uint64_t slice_symbols = choose_slice_symbols(test_case.grammar, seed);
    DeviceContext& device = seed % 2 == 0 ? default_device : fine_grained_device;
    device.set_max_host_steps(choose_max_host_steps(seed));
    const AssertionResult result = check_test_case(device, test_case, slice_symbols, counts);
    if (result) continue;
    ++counts.failed;
    fmt::print("FAILED ({}, slice_symbols {}): {}\nReproduce with: frond_random_grammars 1 --seed {}\n{}\n",
               test_case.turtle_features.name, slice_symbols, result.message(), seed,
               format_for_report(test_case.grammar));
    std::fflush(stdout);
  }
  fmt::print(
      "{} of {} grammars failed on {}. {} were drawn, {} were invalid, and {} too ill-conditioned to "
      "compare. {} words and {} drawings had several slices.\n",
      counts.failed, count, info.name, counts.drawn, counts.rejected, counts.ill_conditioned,
      counts.sliced_words, counts.sliced_geometries);
  // Also fails if too few grammars were drawn, or split into slices, for the comparison to be meaningful.
  const bool has_coverage =
      counts.drawn > count / 2 && std::min(counts.sliced_words, counts.sliced_geometries) > count / 4;
  return counts.failed == 0 && (count < 100 || has_coverage) ? 0 : 1;
}

}  // namespace
}  // namespace frond

int main(int argc, char** argv) {
  return frond::run_reporting_errors("frond_random_grammars",
                                     [&] { return frond::run_random_grammars(argc, argv); });
}
