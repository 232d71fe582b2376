#include <gtest/gtest.h>
#include <sched.h>

#include "frond/scene.hpp"
#include "render/export/obj/obj.hpp"
#include "render/export/svg/svg.hpp"
#include "render/lod/render_input.hpp"
#include "tests/support/test_device.hpp"

namespace frond {
namespace {

template <class T>
Buffer<T> copy_buffer_range(DeviceContext& device, const Buffer<T>& buffer, std::uint64_t first,
                            std::uint64_t count) {
  if (buffer.empty()) return buffer;
  Buffer<T> range = device.allocate<T>(count);
  device.copy(buffer, first, count, range, 0);
  return range;
}

PrimitiveStream split_stream(DeviceContext& device, const PrimitiveStream& source_stream,
                             std::uint64_t slice_size) {
  PrimitiveStream stream = source_stream;
  stream.for_each = [=, &device](const PrimitiveSliceCallback& on_slice) {
    source_stream.for_each([&](const PrimitiveBuffers& primitives) {
      for (std::uint64_t first = 0; first < primitives.segments.size(); first += slice_size) {
        const std::uint64_t count = std::min(slice_size, primitives.segments.size() - first);
        PrimitiveBuffers slice = primitives;
        slice.segments = copy_buffer_range(device, primitives.segments, first, count);
        slice.depths = copy_buffer_range(device, primitives.depths, first, count);
        slice.styles = copy_buffer_range(device, primitives.styles, first, count);
        slice.first_primitive += first;
        on_slice(slice);
      }
    });
  };
  return stream;
}

std::string run_on_one_core(const std::function<std::string()>& make_text) {
  cpu_set_t original_affinity;
  cpu_set_t single_core_affinity;
  CPU_ZERO(&single_core_affinity);
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &single_core_affinity);
  sched_getaffinity(0, sizeof original_affinity, &original_affinity);
  sched_setaffinity(0, sizeof single_core_affinity, &single_core_affinity);
  std::string text = make_text();
  sched_setaffinity(0, sizeof original_affinity, &original_affinity);
  return text;
}

TEST(ExportDeterminismTest, OutputIsIndependentOfSliceSizeAndCoreCount) {
  DeviceContext& device = get_test_device();
  struct ExportCase {
    const char* name;
    Generation generations;
    Colouring colouring;
    bool is_obj;
  };
  for (const ExportCase& export_case : {ExportCase{"plant", 9, Colouring::by_turtle, false},
                                        {"plant", 9, Colouring::by_depth, false},
                                        {"leafy-bush", 8, Colouring::by_turtle, false},
                                        {"leafy-bush", 6, Colouring::by_turtle, true}}) {
    Overrides overrides;
    overrides.generations = export_case.generations;
    overrides.colouring = export_case.colouring;
    const Model model = read_model(load_bundled_source(export_case.name), overrides);
    const Scene scene = draw_figure(get_test_device_handle(), model);
    const Camera camera = fit_camera(scene, model.render_settings, {1600, 1600});
    const RenderInput render_input = prepare_vector_input(
        scene, make_render_parameters(scene, model.render_settings, camera), 0, no_limit);
    const auto export_to_string = [&](const PrimitiveStream& stream) {
      std::string text;
      const ByteSink sink = [&](std::string_view bytes) { text += bytes; };
      if (export_case.is_obj) {
        sink(write_obj(device, stream, render_input.parameters, "a.mtl", sink));
      } else {
        write_svg(device, stream, render_input.parameters, {}, sink);
      }
      return text;
    };
    const std::string expected_text = export_to_string(render_input.primitives);
    EXPECT_GT(expected_text.size(), 1'000'000U) << export_case.name;
    EXPECT_TRUE(expected_text == run_on_one_core([&] {
                  return export_to_string(split_stream(device, render_input.primitives, 997));
                }))
        << export_case.name;
  }
}

}  // namespace
}  // namespace frond
