// The public API refuses the values that the command line does.

#include <gmock/gmock.h>

#include <functional>
#include <limits>
#include <vector>

#include "app/common/driver_environment.hpp"
#include "frond/frond.hpp"
#include "tests/support/process.hpp"

namespace frond {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

class ArgumentTest : public testing::Test {
 public:
  static Device open_device() {
    apply_driver_environment();
    return Device(choose_device(list_devices(), ""));
  }

  void expect_model_is_refused(const Model& invalid_model) const {
    const std::vector<std::function<void()>> calls{
        [&] { require_drawable(invalid_model); },
        [&] { compute_model_traits(invalid_model); },
        [&] { predict_exact_size(invalid_model); },
        [&] { have_same_scene(model, invalid_model); },
        [&] { resolve_generations(device, invalid_model); },
        [&] { write_word(device, invalid_model, {}, [](std::string_view) {}); },
        [&] { draw_figure(device, invalid_model); },
        [&] { profile_model(device, invalid_model, 1); },
        [&] { list_exported_files(invalid_model, {}, output_path); },
        [&] { export_model(device, invalid_model, {}, output_path); }};
    EXPECT_THAT(calls, testing::Each(testing::Throws<ArgumentError>()));
  }

  Device device = open_device();
  Model model = read_model({"line", "axiom: F+F", std::nullopt});
  TemporaryDirectory directory;
  std::filesystem::path output_path = directory.get_path() / "line.svg";
};

TEST_F(ArgumentTest, RefusesInvalidModel) {
  expect_model_is_refused({});
  std::vector<Model> models(3, model);
  models[0].generations = max_generations + 1;
  models[1].angle_degrees = not_a_number;
  models[2].render_settings.orbit.elevation = 91;
  for (const Model& invalid_model : models) expect_model_is_refused(invalid_model);
}

TEST_F(ArgumentTest, RefusesInvalidOverrides) {
  std::vector<Overrides> cases(5);
  cases[0].generations = max_generations + 1;
  cases[1].angle_degrees = std::numeric_limits<double>::infinity();
  cases[2].constants["k"] = not_a_number;
  cases[3].orbit = {not_a_number, 0};
  cases[4].view.emplace(View{{}, 0});
  for (const Overrides& overrides : cases) {
    EXPECT_THROW(read_model(model.source, overrides), ArgumentError);
    EXPECT_THROW(convert_source(model.source, overrides), ArgumentError);
  }
}

TEST_F(ArgumentTest, RefusesInvalidExportOptions) {
  const std::vector<ExportOptions> cases{
      {.size = ImageSize{0, 1}},         {.size = ImageSize{1, max_image_side + 1}},
      {.view = View{{not_a_number}, 1}}, {.view = View{{}, -1}},
      {.detail = not_a_number},          {.page = Page{}},
      {.page = Page{210, not_a_number}}, {.page = Page{210, 297, 105}},
      {.page = Page{210, 297, 10, 0}},   {.page = default_plotter_page, .dpi = 0},
      {.plotter = true, .pens = 0},      {.plotter = true, .pens = max_pens + 1}};
  for (const ExportOptions& options : cases)
    EXPECT_THROW(export_model(device, model, options, output_path), ArgumentError) << &options - cases.data();
  EXPECT_TRUE(is_empty(directory.get_path()));
}

TEST_F(ArgumentTest, RefusesInvalidSceneOrCamera) {
  const Scene scene = draw_figure(device, model);
  const Camera camera = fit_camera(scene, {}, {8, 8});
  Image image;
  const std::vector<std::function<void()>> calls{[&] { compute_view_bounds({}, camera); },
                                                 [&] { compute_min_view_width({}, {}); },
                                                 [&] {
                                                   fit_camera(Scene{}, {}, {8, 8});
                                                 },
                                                 [&] { fit_camera(scene, {}, {}); },
                                                 [&] { render_scene({}, camera, {}, image); },
                                                 [&] {
                                                   render_scene(scene, {{}, camera.view}, {}, image);
                                                 },
                                                 [&] {
                                                   render_scene(scene, {camera.size, {{}, 0}}, {}, image);
                                                 }};
  EXPECT_THAT(calls, testing::Each(testing::Throws<ArgumentError>()));
}

TEST_F(ArgumentTest, FileFailuresAreLibraryErrors) {
  const std::filesystem::path missing_path = directory.get_path() / "missing" / "line.png";
  const std::filesystem::path corrupt_path = directory.get_path() / "corrupt.svg";
  write_file(corrupt_path, "<svg><");
  const std::vector<std::function<void()>> calls{
      [&] { load_source(missing_path); }, [&] { load_file(missing_path); }, [&] { load_file(corrupt_path); },
      [&] { export_model(device, model, {}, missing_path); },
      [&] { export_model(device, model, {.frames = true}, missing_path); }};
  EXPECT_THAT(calls, testing::Each(testing::Throws<FileError>()));
  EXPECT_THROW(load_bundled_source("missing"), ArgumentError);
}

}  // namespace
}  // namespace frond
