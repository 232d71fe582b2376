#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frond/scene.hpp"

namespace frond {
struct Word;
}  // namespace frond

namespace frond::gui {

// A model and the generation to derive.
struct DerivationRequest {
  std::shared_ptr<const Model> model{};
  std::optional<Generation> generation{};  // nullopt for the model's own count
  bool is_unlimited = false;               // ignore the symbol budget

  // Returns `model` with `generation` applied.
  [[nodiscard]] Model make_model() const;

  bool operator==(const DerivationRequest&) const = default;
};

// Owns the device, and caches the last scene and word between jobs. Used only on the worker thread.
class DeviceCache {
 public:
  struct CachedImage {
    Camera camera;
    RenderSettings settings;
    Image image{};
    RenderResult result{};
  };

  struct CachedScene {
    DerivationRequest request;
    Model model;  // of `request`, so its generation count may be unresolved
    Scene scene;
    std::vector<std::string> generation_notes;  // from resolving that count
    StageTimes stage_times;
    std::optional<CachedImage> full_image{};  // of `scene`; rendered only for turtle stepping
  };

  struct CachedWord {
    DerivationRequest request;
    bool is_interpreted = false;
    std::shared_ptr<const Word> word;
  };

  explicit DeviceCache(ProgressCallback on_progress) : on_progress_(std::move(on_progress)) {}

  // Releases the device and all cached data. The next use opens the device that `device_selector` selects.
  void reset_device(std::string device_selector);

  const Device& get_device();
  // Pass this to every call that uses the device, so that the worker can cancel it.
  [[nodiscard]] const ProgressCallback& get_progress_callback() const { return on_progress_; }
  void report_progress(const Progress& progress) const;
  // The number of symbols that the device processes in a few seconds.
  std::uint64_t get_symbol_budget(const Model& model);

  Model resolve_model(const DerivationRequest& request);
  // Throws as draw_figure does.
  CachedScene& get_scene(const DerivationRequest& request);
  void evict_scene() { cached_scene_.reset(); }
  // Filled by get_word in word_inspector.hpp.
  CachedWord& get_cached_word() { return cached_word_; }

 private:
  ProgressCallback on_progress_;
  std::string device_selector_;
  std::optional<Device> device_;
  std::optional<CachedScene> cached_scene_;
  CachedWord cached_word_;
};

}  // namespace frond::gui
