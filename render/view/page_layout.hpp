#pragma once

namespace frond {

// A page with the image centred on it. All lengths are in millimetres.
struct PageLayout {
  double width = 0;
  double height = 0;
  double pixel_size = 0;
};

}  // namespace frond
