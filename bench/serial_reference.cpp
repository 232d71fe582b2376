// The baseline for non-D0L grammars: the serial reference rewriter and turtle from the tests. Like frond in a
// warm process, it reuses memory. Each time is the best of up to ten runs.
// Usage: serial_reference GENERATIONS < GRAMMAR

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "bench/stopwatch.hpp"
#include "language/reader/reader.hpp"
#include "tests/reference/rewriter.hpp"
#include "tests/reference/turtle.hpp"

namespace {

using namespace frond;

// Converts to floats, as on the device, but without depths, styles and vertices.
void append_segments(const reference::Geometry& primitives, std::vector<Segment>& segments) {
  for (const reference::Primitive& primitive : primitives.primitives) {
    segments.push_back({static_cast<float>(primitive.start.x), static_cast<float>(primitive.start.y),
                        static_cast<float>(primitive.step.x), static_cast<float>(primitive.step.y)});
  }
}

// The first run includes page faults, so it is repeated unless it takes 3 s or more. Caches and branch
// predictors take more runs to warm up, so a short action has ten, as in frond_probe.
template <class Action>
double measure_best_ms(const Action& action) {
  double best_ms = measure_milliseconds(action);
  if (best_ms < 3000) best_ms = std::min(best_ms, measure_milliseconds(action));
  if (best_ms < 100) best_ms = std::min(best_ms, measure_milliseconds(action));
  for (int run = 3; run < 10 && best_ms < 10; ++run)
    best_ms = std::min(best_ms, measure_milliseconds(action));
  return best_ms;
}

}  // namespace

int main(int argc, char** argv) try {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto generations = static_cast<Generation>(std::stoul(arguments.at(0)));
  const Grammar grammar = read_grammar(std::string(std::istreambuf_iterator<char>(std::cin), {})).grammar;

  reference::Word word;
  const double derive_ms = measure_best_ms([&] {
    word = {};
    word = reference::derive_word(grammar, generations);
  });
  const std::size_t symbol_count = word.size();
  const double interpret_ms = measure_milliseconds(
      [&] { word = reference::apply_interpretation(grammar, std::move(word), generations); });
  std::vector<Segment> segments;
  segments.reserve(word.size());
  const double turtle_ms = measure_best_ms([&] {
    segments.clear();
    reference::run_turtle(
        grammar, word, grammar.angle_degrees.value_or(grammar.default_angle_degrees), Colouring::by_turtle,
        [&](const reference::Geometry& primitives) { append_segments(primitives, segments); });
  });
  fmt::print("{{\"symbols\": {}, \"marks\": {}, \"derive_ms\": {:.4f}, \"turtle_ms\": {:.4f}}}\n",
             symbol_count, segments.size(), derive_ms, interpret_ms + turtle_ms);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: serial_reference GENERATIONS < GRAMMAR\n";
  return 2;
}
