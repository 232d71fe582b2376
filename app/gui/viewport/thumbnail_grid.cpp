#include "app/gui/viewport/thumbnail_grid.hpp"

#include <utility>

#include "app/gui/jobs/device_cache.hpp"
#include "frond/scene.hpp"

namespace frond::gui {
namespace {

// Renders the whole drawing. Leaves the scene and the word in `cache` unchanged.
Image render_thumbnail(DeviceCache& cache, const Model& model, std::uint32_t size_pixels) {
  const ProgressCallback& on_progress = cache.get_progress_callback();
  cache.report_progress({"drawing thumbnails", {}});
  const Scene scene =
      draw_figure(cache.get_device(), model, {.max_symbols = cache.get_symbol_budget(model)}, on_progress);
  const Camera camera = fit_camera(scene, model.render_settings, {size_pixels, size_pixels}, on_progress);
  Image image;
  render_scene(scene, camera, model.render_settings, image, on_progress);
  return image;
}

}  // namespace

void ThumbnailGrid::set_thumbnails(Source source, std::vector<Thumbnail> thumbnails) {
  for (std::size_t index = 0;
       source.name == source_->name && index < std::min(thumbnails.size(), thumbnails_.size()); ++index)
    thumbnails[index].image = thumbnails_[index].image;
  source_ = std::make_shared<Source>(std::move(source));
  thumbnails_ = std::move(thumbnails);
  ++revision_;
  is_rendering_ = false;
}

void ThumbnailGrid::retry_failed() {
  for (Thumbnail& thumbnail : thumbnails_) thumbnail.is_up_to_date &= thumbnail.error_message.empty();
}

void ThumbnailGrid::request_thumbnail(std::size_t index, std::uint32_t size_pixels) {
  const Thumbnail& thumbnail = thumbnails_[index];
  const bool is_too_small = thumbnail.image && thumbnail.image->size.width < size_pixels;
  if ((thumbnail.is_up_to_date && !is_too_small) || std::exchange(is_rendering_, true)) return;
  const auto work = [this, index, size_pixels, revision = revision_, source = source_,
                     overrides = thumbnail.overrides](DeviceCache& cache) -> Job::Completion {
    auto image =
        std::make_shared<const Image>(render_thumbnail(cache, read_model(*source, overrides), size_pixels));
    return [this, revision, index, image] { store_result(revision, index, image, {}); };
  };
  const auto on_error = [this, index, revision = revision_](const JobError& error) {
    store_result(revision, index, {}, error.message);
  };
  worker_.submit_job(priority_, {work, on_error});
}

void ThumbnailGrid::store_result(std::uint64_t revision, std::size_t index,
                                 std::shared_ptr<const Image> image, std::string error_message) {
  if (revision != revision_) return;
  is_rendering_ = false;
  Thumbnail& thumbnail = thumbnails_[index];
  thumbnail.image = std::move(image);
  thumbnail.error_message = std::move(error_message);
  thumbnail.is_up_to_date = true;
}

}  // namespace frond::gui
