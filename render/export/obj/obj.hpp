#pragma once

#include <string>
#include <string_view>

#include "frond/types.hpp"
#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"
#include "render/view/render_parameters.hpp"

namespace frond {

// Writes all `primitives` as a Wavefront OBJ, and returns the contents of the file `material_file_name`.
// `parameters` gives colours and diameters; primitives that are larger in the image get more faces. Blocks.
std::string write_obj(DeviceContext& device, const PrimitiveStream& primitives,
                      const RenderParameters& parameters, std::string_view material_file_name,
                      const ByteSink& sink);

}  // namespace frond
