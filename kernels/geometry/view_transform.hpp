#pragma once

#include "kernels/geometry/primitive_buffers.hpp"
#include "kernels/runtime/device_context.hpp"

namespace frond {

// `pivot` is in the coordinates of the primitives.
layout::ViewTransform make_view_transform(Orbit orbit, Point pivot);

// The 3D stream `primitives` in view space. Each slice is transformed as it is traversed, and is not kept.
PrimitiveStream transform_to_view_space(DeviceContext& device, PrimitiveStream primitives,
                                        const layout::ViewTransform& view);

}  // namespace frond
