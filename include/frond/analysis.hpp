#pragma once

// Properties of sources and models, for listings and controls. Nothing here needs a device.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frond/model.hpp"

namespace frond {

// Whether the source is read as `.lsys`, and not as another program's format.
bool is_lsys(const Source& source);

// Whether the source contains named grammars, of which Overrides::entry selects one.
bool is_library(const Source& source);

// One of a library's grammars.
struct SourceEntry {
  std::string name;
  std::uint32_t line = 0;
  std::shared_ptr<const Grammar> grammar{};  // null if it cannot be parsed
  Diagnostic error{};                        // set if `grammar` is null
  std::vector<std::string> notes{};          // from parsing
};

// Calls `on_entry` for each entry, in order, and returns notes on the blocks that were skipped. A source that
// is not a library has no entries.
std::vector<std::string> for_each_source_entry(const Source& source,
                                               const std::function<void(const SourceEntry&)>& on_entry);

// A named constant, which Overrides::constants can set.
struct ModelConstant {
  std::string name;
  double value = 0;
  std::optional<std::pair<double, double>> range{};  // if the source declares one
};

struct ModelTraits {
  std::vector<ModelConstant> constants;  // in order of definition
  std::uint64_t seed = 0;
  bool depends_on_seed = false;
  bool depends_on_angle = false;  // some rotation has no argument of its own
  bool specifies_angle = false;
  bool sets_colours = false;  // if so, the colouring must be by_turtle
  bool has_branches = false;
  bool has_predictable_size = false;  // each symbol always has the same successor symbols
  bool is_d0l = false;                // also without parameters or decomposition; the fastest to derive
};

// Takes time proportional to the grammar's size.
ModelTraits compute_model_traits(const Model& model);

// Whether the scene of `generation` has level of detail, so that its size does not limit rendering or zoom.
bool supports_level_of_detail(const Model& model, Generation generation);

// Whether both give the same words and geometry at equal generation counts and angles. The format of the
// sources, unused symbols and render settings are ignored.
bool have_equivalent_grammars(const Model& first, const Model& second);

// The size of the word before the interpretation rules, saturating; nullopt unless it is predictable.
std::optional<std::uint64_t> predict_symbol_count(const Model& model, Generation generation);

// The counts can exceed 2^64, so they are decimal digits or, if computing those would take over about a
// second, an approximation such as "about 4.1e477121".
struct PredictedSize {
  Generation generation = 0;
  std::string symbols;
  std::string segments;
};

// Both return nullopt unless the size is predictable. `generation` defaults as in read_model.
std::optional<PredictedSize> predict_exact_size(const Model& model);
std::optional<PredictedSize> predict_exact_size(const SourceEntry& entry,
                                                std::optional<Generation> generation);

}  // namespace frond
