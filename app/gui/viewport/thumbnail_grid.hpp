#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "app/gui/jobs/worker.hpp"
#include "frond/model.hpp"

namespace frond::gui {

struct Thumbnail {
  std::string label;
  Overrides overrides{};
  std::shared_ptr<const Image> image{};  // the previous image, until the next is rendered
  std::string error_message{};
  bool is_up_to_date = false;
};

// Thumbnails of one source with different overrides, rendered on demand.
class ThumbnailGrid {
 public:
  ThumbnailGrid(Worker& worker, JobPriority priority) : worker_(worker), priority_(priority) {}

  void set_thumbnails(Source source, std::vector<Thumbnail> thumbnails);
  void retry_failed();
  // Submits a render job, unless thumbnail `index` is up to date and at least `size_pixels` wide, or a job is
  // already running.
  void request_thumbnail(std::size_t index, std::uint32_t size_pixels);

  [[nodiscard]] const Source& get_source() const { return *source_; }
  [[nodiscard]] const std::vector<Thumbnail>& get_thumbnails() const { return thumbnails_; }

 private:
  void store_result(std::uint64_t revision, std::size_t index, std::shared_ptr<const Image> image,
                    std::string error_message);

  Worker& worker_;
  JobPriority priority_;
  std::shared_ptr<const Source> source_ = std::make_shared<Source>();
  std::vector<Thumbnail> thumbnails_;
  std::uint64_t revision_ = 0;
  bool is_rendering_ = false;
};

}  // namespace frond::gui
