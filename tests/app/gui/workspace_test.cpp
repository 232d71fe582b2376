#include "app/gui/workspace/workspace.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "app/common/export_options.hpp"
#include "app/gui/document/slider_range.hpp"
#include "app/gui/workspace/export_form.hpp"
#include "app/gui/workspace/palettes.hpp"
#include "app/gui/workspace/variation_axis.hpp"
#include "language/printer/canonical_form.hpp"
#include "language/source/text_decoding.hpp"
#include "tests/app/gui/expected_images.hpp"
#include "tests/app/gui/workspace_fixture.hpp"
#include "tests/support/image_comparison.hpp"
#include "tests/support/process.hpp"

namespace frond::gui {
namespace {

using namespace std::chrono_literals;
using lsys::Key;
using testing::HasSubstr;

constexpr const char* weed_grammar = "generations: 3\nangle: 25\naxiom: F\nF -> F[+F]F[-F]F\n";

TEST_F(WorkspaceTest, EditRefitsFittedViewAndPreservesZoomedView) {
  ViewportController& viewport = open_workspace(make_source(weed_grammar)).viewport;
  workspace->set_value(Key::generations, "4");
  EXPECT_TRUE(are_images_similar(wait_for_frame().image,
                                 render_fitted_image(parse_test_model(get_text()), canvas_size)));
  viewport.zoom_about({100, 60}, 3);
  const Camera zoomed_camera = viewport.get_camera();
  workspace->set_value(Key::angle, "40");
  EXPECT_TRUE(are_images_similar(wait_for_frame().image,
                                 render_expected_image(parse_test_model(get_text()), zoomed_camera)));

  replace_text("view: 1, 2, 30\n" + get_text());
  EXPECT_EQ(wait_for_frame().camera.view, parse_view("1,2,30"));
  viewport.zoom_about({}, 1e300);
  EXPECT_DOUBLE_EQ(viewport.get_camera().view.width, wait_for_frame().view_width_limit);
}

TEST_F(WorkspaceTest, LastValidSceneRemainsAndFollowsCamera) {
  ViewportController& viewport = open_workspace(make_source(weed_grammar)).viewport;
  replace_text("generations: 2\naxiom: A(1)\nA(x) -> F(x/(x-1))\n");  // fails only on the device
  wait_until_idle();
  ASSERT_NE(workspace->get_text_error(), nullptr);
  EXPECT_EQ(workspace->get_text_error()->position.line, 3);
  viewport.pan_camera({20, 10});
  EXPECT_TRUE(are_images_similar(
      wait_for_frame().image, render_expected_image(parse_test_model(weed_grammar), viewport.get_camera())));
}

TEST_F(WorkspaceTest, OversizedGenerationReportsItsSize) {
  open_workspace(make_source("generations: 40\naxiom: F(1)\nF(x) -> F(x)+F(x)\n"));
  ASSERT_TRUE(workspace->viewport.get_error());
  EXPECT_EQ(workspace->viewport.get_error()->kind, JobError::Kind::too_large);
  EXPECT_THAT(workspace->viewport.get_error()->message, testing::ContainsRegex("2,199,023,255,551|2.2e12"));
}

TEST_F(WorkspaceTest, ErrorInEntryDoesNotSelectNextEntry) {
  const std::string second_entry = "Two {\n Angle 6\n Axiom F+F\n}\n";
  open_workspace(make_source("One {\n Angle 4\n Axiom F\n}\n" + second_entry));
  replace_text("One {\n Angle 4\n}\n" + second_entry);
  wait_until_idle();
  EXPECT_NE(workspace->get_text_error(), nullptr);
  EXPECT_EQ(workspace->get_model()->entry, "One");
  replace_text(second_entry);
  wait_until_idle();
  EXPECT_EQ(workspace->get_model()->entry, "Two");
}

TEST_F(WorkspaceTest, ZoomsDeepIntoHighGeneration) {
  ViewportController& viewport = open_workspace(load_bundled_source("dragon")).viewport;
  EXPECT_GE(get_generation_range(*workspace->get_model(), viewport.get_last_generation()).max_value, 60);
  workspace->set_value(Key::generations, "60");
  const double fitted_width = wait_for_frame().camera.view.width;
  viewport.zoom_about(viewport.get_camera().to_pixel({}), 1e8);
  EXPECT_DOUBLE_EQ(wait_for_frame().camera.view.width, fitted_width / 1e8);
  EXPECT_TRUE(find_foreground_bounds(wait_for_frame().image));
  EXPECT_TRUE(are_images_similar(wait_for_frame().image,
                                 render_expected_image(parse_test_model(get_text()), viewport.get_camera())));
}

TEST_F(WorkspaceTest, SwitchesDeviceAfterFailure) {
  open_workspace(make_source(weed_grammar), "no such device");
  ASSERT_TRUE(workspace->viewport.get_error());
  workspace->select_device(workspace->get_devices().at(get_default_test_device().get_info().index));
  EXPECT_TRUE(are_images_similar(wait_for_frame().image,
                                 render_fitted_image(parse_test_model(weed_grammar), canvas_size)));
}

TEST_F(WorkspaceTest, SaveStoresCameraAndFitRemovesIt) {
  const std::filesystem::path file = directory.get_path() / "bush.lsys";
  write_file(file, bush_3d_grammar);
  ViewportController& viewport = open_workspace(load_file(file)).viewport;
  viewport.orbit_camera({20, 10});
  viewport.pan_camera({5, 5});
  workspace->document_controller.save();
  const RenderSettings render_settings = parse_test_model(read_file(file)).render_settings;
  EXPECT_EQ(render_settings.orbit, (Orbit{20, 20}));
  EXPECT_EQ(format_view(render_settings.view.value_or(View{})), format_view(viewport.get_camera().view));
  wait_until_idle();
  viewport.fit_view();
  workspace->document_controller.save();
  EXPECT_FALSE(parse_test_model(read_file(file)).render_settings.view);
}

TEST_F(WorkspaceTest, ReportsCroppingStoredViewUntilCameraMoves) {
  ViewportController& viewport =
      open_workspace(make_source("view: 0, 13, 40\n" + std::string(weed_grammar))).viewport;
  EXPECT_FALSE(viewport.is_cropped_by_stored_view());
  workspace->set_value(Key::generations, "5");
  wait_until_idle();
  EXPECT_TRUE(viewport.is_cropped_by_stored_view());

  workspace->set_value(Key::view, "");
  EXPECT_TRUE(are_images_similar(wait_for_frame().image,
                                 render_fitted_image(parse_test_model(get_text()), canvas_size)));
  EXPECT_FALSE(viewport.is_cropped_by_stored_view());
  workspace->get_document().get_buffer().undo();
  wait_until_idle();
  EXPECT_TRUE(viewport.is_cropped_by_stored_view());
  viewport.pan_camera({1, 0});
  EXPECT_TRUE(wait_for_frame().is_cropped);
  EXPECT_FALSE(viewport.is_cropped_by_stored_view());
}

TEST_F(WorkspaceTest, PlaysEveryGenerationWithFixedCamera) {
  ViewportController& viewport = open_workspace(make_source(weed_grammar)).viewport;
  const View view = viewport.get_camera().view;
  Clock::time_point now = Clock::now();
  workspace->playback.toggle_playing(now);
  std::set<double> segment_counts;
  for (; workspace->playback.is_playing(); workspace->worker.wait_for_completion(2ms)) {
    workspace->update(now += 1s);
    segment_counts.insert(viewport.get_frame().stats.lines);
    EXPECT_EQ(viewport.get_frame().camera.view, view);
  }
  EXPECT_THAT(segment_counts, testing::ElementsAre(1, 5, 25, 125));
}

TEST_F(WorkspaceTest, TurtlePoseMatchesInterpretedPrefix) {
  open_workspace(make_source("generations: 0\nangle: 90\naxiom: F[+F(2){f+f}]-F\n"));
  const Image complete_image = wait_for_frame().image;
  workspace->playback.set_turtle_stepping(true);
  ASSERT_EQ(wait_for_frame().turtle_step_count, 12);
  const auto has_pose_at_step = [&](std::uint64_t step, Point expected_position, Point expected_ahead) {
    workspace->playback.seek(step);
    const TurtlePose pose = wait_for_frame().pose.value_or(TurtlePose{});
    return std::hypot(pose.position.x - expected_position.x, pose.position.y - expected_position.y) +
               std::hypot(pose.next_position.x - expected_ahead.x, pose.next_position.y - expected_ahead.y) <
           1e-5;
  };
  EXPECT_TRUE(has_pose_at_step(0, {0, 0}, {0, 1}));
  EXPECT_TRUE(has_pose_at_step(4, {-2, 1}, {-3, 1}));
  EXPECT_TRUE(has_pose_at_step(7, {-3, 1}, {-3, 0}));  // in an open polygon
  EXPECT_FALSE(are_images_similar(wait_for_frame().image, complete_image));
  EXPECT_TRUE(has_pose_at_step(12, {1, 1}, {2, 1}));
  EXPECT_TRUE(are_images_similar(wait_for_frame().image, complete_image));
}

TEST_F(WorkspaceTest, InspectorReadsWordPageAndSymbolCounts) {
  for (const std::string condition : {"", " : x > 0"}) {
    open_workspace(make_source("generations: 13\naxiom: F(1)\nF(x)" + condition + " -> F(x+1)+F(x+1)\n"));
    const DerivationRequest request = workspace->viewport.get_derivation_request();
    const WordPage& page = workspace->inspector.get_page(request, false, 9000);
    const GrowthSeries& growth = workspace->inspector.get_growth_series(request);
    wait_until_idle();
    EXPECT_EQ(page.word_size, 16383);
    EXPECT_EQ(page.symbols.size(), WordInspector::page_size);
    EXPECT_EQ(page.symbols.at(9000 - page.first_index).text, "F(14)");
    EXPECT_EQ(page.symbols.at(9001 - page.first_index).text, "+");
    ASSERT_EQ(growth.points.size(), 14);
    EXPECT_EQ(growth.points[10].symbol_count, 2047);
    EXPECT_EQ(growth.points[10].histogram.at(0).count, 1024);
  }
}

TEST_F(WorkspaceTest, VariationThumbnailMatchesAppliedVariation) {
  open_workspace(make_source("generations: 4\nangle: 25\naxiom: F\nF -> F[+F]F : 1\nF -> F[-F]F : 1\n"));
  ThumbnailGrid& grid = workspace->variation_grid;
  grid.set_thumbnails(workspace->get_model()->source,
                      make_variations(get_variation_axes(*workspace->get_model(), {}).front(), {}));
  ASSERT_EQ(grid.get_thumbnails().size(), 12);
  grid.request_thumbnail(4, 64);
  workspace->apply_variation(grid.get_thumbnails()[4].overrides);
  wait_until_idle();
  EXPECT_EQ(compute_model_traits(*workspace->get_model()).seed, 5);
  ASSERT_TRUE(grid.get_thumbnails()[4].image);
  EXPECT_TRUE(are_images_similar(*grid.get_thumbnails()[4].image,
                                 render_fitted_image(parse_test_model(get_text()), {64, 64})));
  EXPECT_FALSE(grid.get_thumbnails()[5].image);
}

TEST_F(WorkspaceTest, CopiedCommandExportsDisplayedImage) {
  const std::filesystem::path file = directory.get_path() / "it's $mine.lsys";
  write_file(file, "define: k = 1, j = 2*k\n" + std::string(bush_3d_grammar) + "F -> F(j)\n");
  ViewportController& viewport = open_workspace(load_file(file)).viewport;
  const auto run_copied_command = [&] {
    const Image displayed_image = wait_for_frame().image;
    std::string command = workspace->get_export_command();
    const ProcessResult result = run_shell(fmt::format(
        "cd '{}'; PATH='{}'\n{}\n", directory.get_path().string(), FROND_PROGRAM_DIRECTORY, command));
    EXPECT_EQ(result.status, 0) << command << result.err;
    EXPECT_TRUE(are_images_similar(read_png(directory.get_path() / "it's $mine-view.png"), displayed_image))
        << command;
    return command;
  };
  workspace->set_value(Key::angle, "-40");
  workspace->set_value({"k", 1.5, {}});
  viewport.orbit_camera({100, 0});
  viewport.pan_camera({70, 10});
  EXPECT_THAT(run_copied_command(), HasSubstr("lsys' -D k=1.5 --angle=-40 --orbit=-20,15 --view="));
  replace_text("# END\nline width: 2\n" + get_text());
  EXPECT_THAT(run_copied_command(), HasSubstr("<<'END_'"));
}

TEST_F(WorkspaceTest, EmbeddedExportReopensAndIsNotSaveTarget) {
  const std::filesystem::path png_path = directory.get_path() / "weed.png";
  open_workspace(make_source("view: 0, 0, 1\n" + std::string(weed_grammar)))
      .export_file(png_path, {.size = canvas_size, .embed = true});
  wait_until_idle();
  open_workspace(load_file(png_path));
  EXPECT_EQ(get_text(), weed_grammar);
  EXPECT_TRUE(are_images_similar(wait_for_frame().image, read_png(png_path)));
  EXPECT_FALSE(workspace->get_document().has_own_file());
}

TEST(SlidersTest, RoundTripValuesOfEveryBundledGrammar) {
  for (const std::string& name : list_bundled_names()) {
    const Model original_model = read_model(load_bundled_source(name), {});
    Document document(load_bundled_source(name));
    document.set_value(Key::view, "1,2,3");
    document.set_value(Key::generations, std::to_string(original_model.generations));
    for (const ModelConstant& constant : compute_model_traits(original_model).constants)
      document.set_value(constant);
    document.set_value(Key::view, "");
    const Model edited_model = read_model(document.get_source(), {});
    EXPECT_TRUE(are_equivalent(*edited_model.grammar, *original_model.grammar)) << name;
    EXPECT_EQ(edited_model.render_settings, original_model.render_settings) << name;
    EXPECT_GT(get_generation_range(original_model, original_model.generations).max_value,
              original_model.generations)
        << name;
  }
}

TEST(SlidersTest, ProduceRoundedValuesWithinRange) {
  EXPECT_EQ(fmt::format("{}", make_slider_range(0, 1).to_value(0.57)), "0.57");
  EXPECT_EQ(fmt::format("{}", make_slider_range(-1, 1).to_value(0.4999)), "0");
  EXPECT_EQ(make_slider_range(0.9, 0.9753).to_value(1), 0.9753);
  EXPECT_EQ(get_constant_range({"count", 700, {}}), (SliderRange{0, 1400, 10}));
}

TEST(PaletteTest, LoadsAndResamplesBundledPalette) {
  const std::vector<Colour>& colours = get_bundled_palettes().at(0).colours;
  EXPECT_EQ(colours.at(0), (Colour{0x4b, 0x3a, 0x26}));
  EXPECT_EQ(resample_palette(colours, 9).back(), colours.back());
  EXPECT_EQ(resample_palette(colours, colours.size()), colours);
}

TEST(ExportFormTest, UsesOnlyFieldsOfSelectedFormat) {
  ExportForm form;
  form.name = "a.b.SVG";
  form.page = "A4";
  form.plotter = form.embed = true;
  form.pens = "3";
  form.width = "wide";
  const ExportOptions svg_options = form.make_options({});
  EXPECT_EQ(svg_options.page, parse_page("A4"));
  EXPECT_EQ(svg_options.pens, 3);
  EXPECT_TRUE(svg_options.embed && svg_options.view && !svg_options.size);

  form.set_format(ExportFormat::png);
  EXPECT_EQ(form.name, "a.b.png");
  form.page.clear();
  EXPECT_THAT([&] { return form.make_options({}); },
              testing::ThrowsMessage<std::exception>(HasSubstr("the width")));
  form.set_size({32768, 9});
  EXPECT_FALSE(form.make_options({}).plotter);
  EXPECT_EQ(form.make_options({}).size, (ImageSize{32768, 9}));
}

TEST_F(WorkspaceTest, ExportConfirmsBeforeOverwritingForeignMaterialFile) {
  const std::filesystem::path material_path = directory.get_path() / "weed.mtl";
  write_file(material_path, "newmtl bark\n");
  DialogQueue& dialogs = open_workspace(make_source(weed_grammar)).dialog_queue;
  for (const bool is_confirmed : {false, true}) {
    workspace->export_file(directory.get_path() / "weed.obj", {});
    ASSERT_NE(dialogs.get_prompt(), nullptr);
    EXPECT_EQ(dialogs.get_prompt()->title, "Replace weed.mtl?");
    dialogs.answer_prompt(is_confirmed ? 0 : 1);
    wait_until_idle();
    EXPECT_EQ(read_file(material_path) != "newmtl bark\n", is_confirmed);
    EXPECT_EQ(exists(directory.get_path() / "weed.obj"), is_confirmed);
  }
}

TEST(ViewOverrideTest, ReplacesOrRemovesStoredView) {
  const Source source{"weed", "view: 0, 0, 1\n" + std::string(weed_grammar), std::nullopt};
  Overrides overrides;
  overrides.view.emplace(parse_view_option("fit"));
  EXPECT_EQ(Document(source, overrides).get_source().bytes, weed_grammar);
  overrides.view.emplace(parse_view_option("1,2,3"));
  EXPECT_EQ(read_model(Document(source, overrides).get_source(), {}).render_settings.view,
            parse_view("1,2,3"));
}

}  // namespace
}  // namespace frond::gui
