#include "app/gui/jobs/word_inspector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "kernels/derive/derivation.hpp"
#include "kernels/primitives/histogram.hpp"
#include "language/analysis/exact_size.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/analysis/growth_matrix.hpp"
#include "language/grammar/word_format.hpp"
#include "language/source/number_format.hpp"
#include "library/scene/scene.hpp"

namespace frond::gui {
namespace {

constexpr Generation max_growth_points = 200;

WordPage read_word_page(DeviceCache& cache, const DerivationRequest& request, bool is_interpreted,
                        std::uint64_t first_index) {
  const Grammar& grammar = *request.model->grammar;
  const Word& word = get_word(cache, request, is_interpreted);
  DeviceContext& device = *cache.get_device().get_context();
  WordPage page{std::min(first_index, word.size()), word.size()};
  std::vector<Symbol> symbols(std::min(WordInspector::page_size, word.size() - page.first_index));
  std::vector<float> parameters(symbols.size() * word.stride);
  device.read(word.symbols, page.first_index, std::span(symbols));
  device.read(word.parameters, page.first_index * word.stride, std::span(parameters));
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    FormattedSymbol& formatted =
        page.symbols.emplace_back(FormattedSymbol{{}, grammar.alphabet[symbols[index]].command});
    append_word_text(formatted.text, grammar, std::span(symbols).subspan(index, 1),
                     std::span(parameters).subspan(index * word.stride, word.stride), word.stride);
  }
  return page;
}

std::vector<HistogramRow> make_histogram_rows(const Grammar& grammar, const SymbolHistogram& histogram) {
  std::vector<HistogramRow> rows;
  for (std::size_t symbol = 0; symbol < histogram.size(); ++symbol) {
    if (histogram[symbol] == 0) continue;
    const SymbolInfo& symbol_info = grammar.alphabet[symbol];
    rows.push_back({{symbol_info.name + (symbol_info.parameter_count > 0 ? "(…)" : ""), symbol_info.command},
                    histogram[symbol]});
  }
  std::ranges::stable_sort(rows, std::greater(), &HistogramRow::count);
  return rows;
}

double estimate_symbol_count(const Grammar& grammar, Generation generation) {
  std::string digits = format_short_size(grammar, generation).symbols;
  std::erase(digits, ',');
  return std::min(std::strtod(digits.c_str(), nullptr), 1e300);
}

GrowthSeries measure_growth(DeviceCache& cache, const DerivationRequest& request) {
  const Model model = cache.resolve_model(request);
  const Grammar& grammar = *model.grammar;
  const Generation last_generation = model.generations;
  const Generation stride = last_generation / max_growth_points + 1;
  std::vector<Generation> plotted_generations;
  for (Generation generation = last_generation % stride; generation <= last_generation; generation += stride)
    plotted_generations.push_back(generation);
  GrowthSeries growth;
  if (has_growth_matrix(grammar)) {
    for (const Generation generation : plotted_generations) {
      cache.report_progress({"counting", {}});
      growth.points.push_back({generation, estimate_symbol_count(grammar, generation),
                               make_histogram_rows(grammar, predict_size(grammar, generation).histogram)});
    }
    return growth;
  }
  DeviceContext& device = *cache.get_device().get_context();
  const ProgressScope progress(device, cache.get_progress_callback());
  run_with_source_errors(model, [&] {
    Derivation derivation(device, grammar);
    for (const Generation generation : plotted_generations) {
      const Word word = derivation.derive_word({.generation = generation, .is_incremental = true});
      growth.points.push_back(
          {generation, static_cast<double>(word.size()),
           make_histogram_rows(grammar, compute_histogram(device, word.symbols, grammar.alphabet.size()))});
    }
  });
  return growth;
}

// Returns a job that stores the value of `fetch` in `result`, or on failure sets result.error_message.
template <class Result, class Fetch>
Job make_fetch_job(Result& result, const Fetch& fetch) {
  return {[&result, fetch](DeviceCache& cache) -> Job::Completion {
            return [&result, found = fetch(cache)] { result = found; };
          },
          [&result](const JobError& error) {
            result = {};
            result.error_message = error.message;
          }};
}

}  // namespace

const Word& get_word(DeviceCache& cache, const DerivationRequest& request, bool is_interpreted) {
  DeviceCache::CachedWord& cached = cache.get_cached_word();
  if (cached.word && cached.request == request && cached.is_interpreted == is_interpreted)
    return *cached.word;
  cached = {request, is_interpreted, nullptr};
  const Model model = cache.resolve_model(request);
  const Grammar& grammar = *model.grammar;
  if (has_growth_matrix(grammar) && !request.is_unlimited) {
    const SizePrediction prediction = predict_size(grammar, model.generations);
    const std::uint64_t symbol_count =
        is_interpreted ? count_symbols(prediction.interpreted_histogram) : prediction.symbol_count;
    if (symbol_count > cache.get_symbol_budget(model)) {
      throw TooLargeError(fmt::format("the word of generation {} has {} symbols, too many to inspect",
                                      model.generations, format_count(symbol_count)));
    }
  }
  DeviceContext& device = *cache.get_device().get_context();
  const ProgressScope progress(device, cache.get_progress_callback());
  run_with_source_errors(model, [&] {
    cached.word = std::make_shared<const Word>(
        Derivation(device, grammar).derive_word({model.generations, is_interpreted}));
  });
  return *cached.word;
}

const WordPage& WordInspector::get_page(const DerivationRequest& derivation, bool is_interpreted,
                                        std::uint64_t symbol_index) {
  constexpr std::uint64_t alignment = page_size / 8;
  const PageRequest request{derivation, is_interpreted,
                            (std::max(symbol_index, page_size / 4) - page_size / 4) / alignment * alignment};
  if (derivation.model && std::exchange(page_request_, request) != request) {
    const auto fetch = [request](DeviceCache& cache) {
      return read_word_page(cache, request.derivation, request.is_interpreted, request.first_index);
    };
    worker_.submit_job(JobPriority::word_page, make_fetch_job(page_, fetch), std::chrono::milliseconds(200));
  }
  return page_;
}

const GrowthSeries& WordInspector::get_growth_series(const DerivationRequest& request) {
  if (request.model && std::exchange(growth_request_, request) != request)
    worker_.submit_job(JobPriority::growth_stats, make_fetch_job(growth_, [request](DeviceCache& cache) {
                         return measure_growth(cache, request);
                       }));
  return growth_;
}

}  // namespace frond::gui
