#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/jobs/device_cache.hpp"
#include "app/gui/jobs/worker.hpp"

namespace frond {
enum class Command : std::uint8_t;
}  // namespace frond

namespace frond::gui {

// Derives the whole word, unless it is the one in `cache`. Throws as draw_figure does.
const Word& get_word(DeviceCache& cache, const DerivationRequest& request, bool is_interpreted);

struct FormattedSymbol {
  std::string text;
  Command command{};
};

// A contiguous range of a word. Only this range is copied to the host.
struct WordPage {
  std::uint64_t first_index = 0;
  std::uint64_t word_size = 0;
  std::vector<FormattedSymbol> symbols{};
  std::string error_message{};
};

struct HistogramRow {
  FormattedSymbol symbol;
  std::uint64_t count = 0;
};

struct GrowthPoint {
  Generation generation = 0;
  double symbol_count = 0;
  std::vector<HistogramRow> histogram;  // sorted by descending count
};

struct GrowthSeries {
  std::vector<GrowthPoint> points;  // at most a few hundred, up to the requested generation
  std::string error_message;
};

// Fetches word pages and growth statistics asynchronously. A getter returns the previous result until the
// worker delivers the new one.
class WordInspector {
 public:
  static constexpr std::uint64_t page_size = 2048;

  explicit WordInspector(Worker& worker) : worker_(worker) {}

  // The requested page contains `symbol_index`, some symbols before it, and at least half a page after it.
  const WordPage& get_page(const DerivationRequest& derivation, bool is_interpreted,
                           std::uint64_t symbol_index);
  const GrowthSeries& get_growth_series(const DerivationRequest& request);
  // Forces the next calls to fetch again, even with the same arguments.
  void invalidate() {
    page_request_ = {};
    growth_request_ = {};
  }

 private:
  struct PageRequest {
    DerivationRequest derivation;
    bool is_interpreted = false;
    std::uint64_t first_index = 0;

    bool operator==(const PageRequest&) const = default;
  };

  Worker& worker_;
  PageRequest page_request_;
  WordPage page_;
  DerivationRequest growth_request_;
  GrowthSeries growth_;
};

}  // namespace frond::gui
