#include "app/gui/jobs/device_cache.hpp"

#include <iterator>
#include <tuple>
#include <utility>

#include "frond/analysis.hpp"

namespace frond::gui {

Model DerivationRequest::make_model() const {
  Model result = *model;
  if (generation) {
    result.generations = *generation;
    result.has_unresolved_generations = false;
  }
  return result;
}

void DeviceCache::reset_device(std::string device_selector) {
  cached_word_ = {};
  cached_scene_.reset();
  device_.reset();
  device_selector_ = std::move(device_selector);
}

const Device& DeviceCache::get_device() {
  if (!device_) device_.emplace(choose_device(list_devices(), device_selector_));
  return *device_;
}

void DeviceCache::report_progress(const Progress& progress) const {
  if (on_progress_) on_progress_(progress);
}

std::uint64_t DeviceCache::get_symbol_budget(const Model& model) {
  const std::uint64_t symbols_per_compute_unit = compute_model_traits(model).is_d0l ? 30'000'000 : 15'000'000;
  return symbols_per_compute_unit * get_device().get_info().compute_units;
}

Model DeviceCache::resolve_model(const DerivationRequest& request) {
  return resolve_generations(get_device(), request.make_model(), on_progress_);
}

DeviceCache::CachedScene& DeviceCache::get_scene(const DerivationRequest& request) {
  if (cached_scene_ && cached_scene_->request == request) return *cached_scene_;
  Model model = request.make_model();
  if (cached_scene_ && have_same_scene(cached_scene_->model, model)) {
    // The notes and source positions must refer to the new text.
    cached_scene_->request = request;
    cached_scene_->model = std::move(model);
    return *cached_scene_;
  }
  cached_scene_.reset();
  const Model resolved = resolve_model(request);
  const Device& device = get_device();
  std::ignore = device.take_stage_times();  // discards the times of earlier jobs
  Scene scene = draw_figure(device, resolved,
                            {.max_symbols = request.is_unlimited ? no_limit : get_symbol_budget(resolved),
                             .cache_policy = CachePolicy::multiple_views},
                            on_progress_);
  std::vector generation_notes(resolved.notes.begin() + std::ssize(model.notes), resolved.notes.end());
  return cached_scene_.emplace(CachedScene{request, std::move(model), std::move(scene),
                                           std::move(generation_notes), device.take_stage_times()});
}

}  // namespace frond::gui
