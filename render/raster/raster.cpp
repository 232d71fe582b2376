#include "render/raster/raster.hpp"

#include <algorithm>
#include <vector>

#include "render/lod/render_input.hpp"
#include "render/raster/coverage_raster.hpp"
#include "render/raster/visibility_raster.hpp"
#include "render/view/validation.hpp"

namespace frond {
namespace {

void draw_bands(DeviceContext& device, const PrimitiveStream& primitives, const RenderParameters& parameters,
                const BandCallback& on_band) {
  const bool uses_coverage = has_uniform_style(primitives, parameters) && parameters.line_width >= 1;
  (uses_coverage || primitives.primitive_count == 0 ? rasterise_coverage : rasterise_visibility)(
      device, primitives, parameters, on_band);
}

}  // namespace

void rasterise_image(DeviceContext& device, const PrimitiveStream& primitives,
                     const RenderParameters& parameters, Image& image) {
  image.size = parameters.camera.size;
  image.pixels.resize(std::size_t{image.size.width} * image.size.height);
  std::span<Colour> remaining_pixels = image.pixels;
  draw_bands(device, primitives, parameters, [&](const Buffer<Colour>& band) {
    device.read(band, 0, remaining_pixels.first(band.size()));
    remaining_pixels = remaining_pixels.subspan(band.size());
  });
}

void rasterise_in_bands(DeviceContext& device, const PrimitiveStream& primitives,
                        const RenderParameters& parameters,
                        const std::function<void(std::span<const Colour>)>& on_band) {
  std::vector<Colour> pixels;
  draw_bands(device, primitives, parameters, [&](const Buffer<Colour>& band) {
    pixels.resize(band.size());
    device.read(band, 0, std::span(pixels));
    on_band(pixels);
  });
}

RenderResult render_scene(const Scene& scene, const Camera& camera, const RenderSettings& settings,
                          Image& image, const ProgressCallback& on_progress) {
  require_valid_scene(scene);
  require_valid_size(camera.size);
  require_valid_view(camera.view);
  require_valid_orbit(camera.orbit);
  require_valid_settings(settings);

  DeviceContext& device = *scene.geometry->device;
  const ProgressScope progress(device, on_progress);
  const RenderInput input = prepare_raster_input(scene, make_render_parameters(scene, settings, camera));
  rasterise_image(device, input.primitives, input.parameters, image);
  return {input.parameters.background_colour, input.parameters.palette, input.is_degraded};
}

}  // namespace frond
