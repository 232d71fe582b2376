// The CPU baseline: an optimised single-threaded rewriter and turtle for D0L grammars. Buffers are allocated
// and pre-faulted, and each time is the best of three runs.
// Usage: serial_plain GENERATIONS TURNS_PER_CIRCLE AXIOM A=SUCCESSOR... (F draws)

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/stopwatch.hpp"
#include "language/analysis/growth_matrix.hpp"

namespace {

using frond::Symbol;
using frond::Symbols;

constexpr std::size_t symbol_count = 256;
constexpr std::size_t max_successor_length = 64;

struct SuccessorTable {
  std::array<std::array<Symbol, max_successor_length>, symbol_count> symbols{};
  std::array<std::size_t, symbol_count> lengths{};
};

template <class Action>
double measure_best_of_three_ms(const Action& action) {
  double best_ms = INFINITY;
  for (int run = 0; run < 3; ++run) best_ms = std::min(best_ms, frond::measure_milliseconds(action));
  return best_ms;
}

// Copies a fixed 16 bytes for each symbol; the next successor overwrites the excess.
std::size_t rewrite_word(const SuccessorTable& table, std::span<const Symbol> word, Symbol* output) {
  Symbol* end = output;
  for (const Symbol symbol : word) {
    std::memcpy(end, table.symbols[symbol].data(), 16);
    if (table.lengths[symbol] > 16)
      std::memcpy(end + 16, &table.symbols[symbol][16], max_successor_length - 16);
    end += table.lengths[symbol];
  }
  return static_cast<std::size_t>(end - output);
}

void interpret_word(std::span<const Symbol> word, std::span<const std::array<double, 2>> directions,
                    std::array<float, 4>* segment) {
  struct Turtle {
    double x = 0;
    double y = 0;
    std::size_t heading = 0;
  };
  std::vector<Turtle> stack;
  Turtle turtle;
  for (const Symbol symbol : word) {
    switch (symbol) {
      case 'F': {
        const Turtle previous = turtle;
        turtle.x += directions[turtle.heading][0];
        turtle.y += directions[turtle.heading][1];
        *segment++ = {static_cast<float>(previous.x), static_cast<float>(previous.y),
                      static_cast<float>(turtle.x), static_cast<float>(turtle.y)};
        break;
      }
      case '+':
        turtle.heading = turtle.heading + 1 == directions.size() ? 0 : turtle.heading + 1;
        break;
      case '-':
        turtle.heading = (turtle.heading == 0 ? directions.size() : turtle.heading) - 1;
        break;
      case '[':
        stack.push_back(turtle);
        break;
      case ']':
        turtle = stack.back();
        stack.pop_back();
        break;
      default:
        break;
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::size_t generations = std::stoul(arguments.at(0));
  std::vector<std::array<double, 2>> directions(std::stoul(arguments.at(1)));
  for (std::size_t heading = 0; heading < directions.size(); ++heading) {
    const double radians =
        2 * std::numbers::pi * static_cast<double>(heading) / static_cast<double>(directions.size());
    directions[heading] = {-std::sin(radians), std::cos(radians)};
  }
  const Symbols axiom(arguments.at(2).begin(), arguments.at(2).end());
  frond::SuccessorsBySymbol successors = frond::collect_successors({}, symbol_count);
  for (const std::string& production : std::span(arguments).subspan(3)) {
    const std::string successor = production.substr(2, max_successor_length);
    successors[static_cast<Symbol>(production[0])].assign(successor.begin(), successor.end());
  }
  SuccessorTable table;
  for (std::size_t symbol = 0; symbol < symbol_count; ++symbol) {
    table.lengths[symbol] = successors[symbol].size();
    std::ranges::copy(successors[symbol], table.symbols[symbol].begin());
  }

  const frond::GrowthMatrix growth_matrix(successors, symbol_count);
  frond::SymbolHistogram histogram = frond::compute_symbol_histogram(axiom, symbol_count);
  std::size_t capacity = axiom.size();
  for (std::size_t generation = 0; generation < generations; ++generation) {
    histogram = growth_matrix.apply_to(histogram);
    capacity = std::max(capacity, frond::count_symbols(histogram));
  }

  Symbols word(capacity + max_successor_length);
  Symbols next_word(word.size());
  std::size_t size = 0;
  const double rewrite_ms = measure_best_of_three_ms([&] {
    std::ranges::copy(axiom, word.begin());
    size = axiom.size();
    for (std::size_t generation = 0; generation < generations; ++generation) {
      size = rewrite_word(table, std::span(word).first(size), next_word.data());
      word.swap(next_word);
    }
  });
  std::vector<std::array<float, 4>> segments(histogram['F']);
  const double turtle_ms = measure_best_of_three_ms(
      [&] { interpret_word(std::span(word).first(size), directions, segments.data()); });
  fmt::print(R"({{"symbols": {}, "segments": {}, "last_x": {}, "derive_ms": {:.4f}, "turtle_ms": {:.4f}}})"
             "\n",
             size, segments.size(), segments.empty() ? 0 : segments.back()[2], rewrite_ms, turtle_ms);
  return 0;
} catch (const std::exception&) {
  std::fputs("usage: serial_plain GENERATIONS TURNS_PER_CIRCLE AXIOM A=SUCCESSOR...\n", stderr);
  return 2;
}
