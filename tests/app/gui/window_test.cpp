#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <string>
#include <thread>

#include "tests/app/gui/expected_images.hpp"
#include "tests/app/gui/window_fixture.hpp"
#include "tests/faults/shim.hpp"
#include "tests/support/image_comparison.hpp"
#include "tests/support/process.hpp"

namespace frond {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST_F(WindowTest, OpensDefaultGrammarPansZoomsResizesAndExitsCleanly) {
  WindowDriver& window = open_window("");
  const Model model = read_model(load_bundled_source("pythagoras"), {});
  const Image tree_image = render_fitted_to_canvas(model);
  ASSERT_TRUE(wait_for_image(tree_image));
  window->unmap_and_remap();
  ASSERT_TRUE(wait_for_image(tree_image));

  Camera camera = make_fitted_camera(model, tree_image.size);
  drag_canvas({123, -45});
  camera.pan_by_pixels({123, -45});
  ASSERT_TRUE(wait_for_image(render_expected_image(model, camera)));
  const PixelPosition canvas_origin = window.find_control("canvas").top_left;
  window->move_pointer({canvas_origin.x + 400, canvas_origin.y + 150});
  window->set_button_state(4, true);
  window->set_button_state(4, false);
  camera.zoom_about_pixel({400, 150}, 1.25);
  ASSERT_TRUE(wait_for_image(render_expected_image(model, camera)));
  window->press_keys("f");
  ASSERT_TRUE(wait_for_image(tree_image));

  window->resize({1000, 600});
  ASSERT_TRUE(window.wait_for_frame(
      [&](const ReportedFrame& frame) { return frame.controls.at("canvas").size != tree_image.size; }));
  ASSERT_TRUE(wait_for_image(render_fitted_to_canvas(model)));
  close_window();
}

TEST_F(WindowTest, ExitsCleanlyWithPointerOverEditor) {
  WindowDriver& window = open_window();
  ASSERT_TRUE(wait_for_fitted_image(weed_grammar));
  window.click("editor");
  close_window();
}

TEST_F(WindowTest, RendersNoFramesWhileIdle) {
  WindowDriver& window = open_window();
  ASSERT_TRUE(wait_for_fitted_image(weed_grammar));
  std::this_thread::sleep_for(200ms);  // for the initial pointer event
  window.find_control("canvas");
  const std::size_t frame_count = window.read_frames().size();
  std::this_thread::sleep_for(500ms);
  EXPECT_EQ(window.read_frames().size(), frame_count);
}

TEST_F(WindowTest, RerendersOnTypingAndKeepsImageOnSyntaxError) {
  WindowDriver& window = open_window();
  const std::string edited_text = std::string(weed_grammar) + "[-F]";
  append_text("[-F]");
  ASSERT_TRUE(wait_for_text(edited_text));
  ASSERT_TRUE(wait_for_fitted_image(edited_text));

  window->type_text(" ]");
  ASSERT_TRUE(window.wait_for_frame([](const ReportedFrame& frame) {
    return frame.error_line == 6 && frame.controls.contains("error_message");
  }));
  EXPECT_TRUE(wait_for_fitted_image(edited_text));
  window->press_keys("ctrl+z");
  ASSERT_TRUE(wait_for_text(edited_text));
  window->press_keys("ctrl+z");
  ASSERT_TRUE(wait_for_fitted_image(weed_grammar));
  window->press_keys("ctrl+shift+z");
  window->press_keys("ctrl+s");
  EXPECT_TRUE(wait_until([&] { return read_file(grammar_path) == edited_text; }));
}

TEST_F(WindowTest, PastesArrowsAndGreekLetters) {
  const std::string text = "n = 2\nδ = 60°\nω: F\nF → F+F−−F+F\n";
  write_file(grammar_path, text);
  WindowDriver& window = open_window();
  window.click("editor");
  for (const char* keys : {"ctrl+a", "ctrl+x"}) window->press_keys(keys);
  ASSERT_TRUE(wait_for_text(""));
  window->press_keys("ctrl+v");
  EXPECT_TRUE(wait_for_text(text));
  EXPECT_TRUE(wait_for_fitted_image(text));
}

TEST_F(WindowTest, SavesSlidersPaletteAndCameraInGrammarText) {
  WindowDriver& window = open_window();
  const ControlRect slider = window.find_control("define k slider");
  window.drag(slider.get_position(0.3), {slider.get_position(1).x + 30, slider.get_position().y});
  ASSERT_TRUE(wait_for_substring("k = 2 in"));
  window.click("Undo");
  ASSERT_TRUE(wait_for_text(weed_grammar));
  window.click("Redo");
  window.enter_text("Generations", "4");
  window.enter_text("Angle", "32.5");
  window.click("Look");
  window.click("Palette");
  window.click("Ink");
  ASSERT_TRUE(wait_for_substring("colour by"));
  const std::string text = window.read_frames().back().text;
  EXPECT_EQ(text,
            "# My weed\ngenerations: 4  # so far\nangle: 32.5\ndefine: k = 2 in 0..2\n"
            "palette: #14161a #4b525c #9aa1ab\ncolour by: depth\naxiom: F\nF -> F[+F(k)]F");

  Camera camera = make_fitted_camera(parse_test_model(text), window.find_control("canvas").size);
  camera.pan_by_pixels({-80, 40});
  const Image panned_image = render_expected_image(parse_test_model(text), camera);
  drag_canvas({-80, 40});
  ASSERT_TRUE(wait_for_image(panned_image));
  window->press_keys("ctrl+s");
  ASSERT_TRUE(wait_until([&] { return read_file(grammar_path) != weed_grammar; }));
  open_window();
  EXPECT_TRUE(wait_for_image(panned_image));
}

TEST_F(WindowTest, ClickingSliderHandlePreservesOutOfRangeSeed) {
  const std::string grammar_body = "\ngenerations: 2\naxiom: F\nF -> F+F : 1\nF -> F-F : 1\n";
  write_file(grammar_path, "seed: 12345" + grammar_body);
  WindowDriver& window = open_window();
  const PixelPosition slider_end = window.find_control("Seed slider").get_position(1);
  const PixelPosition handle_position{slider_end.x - 7, slider_end.y};
  window.drag(handle_position, handle_position);
  window.click("Next");
  EXPECT_TRUE(wait_for_text("seed: 12346" + grammar_body));
}

TEST_F(WindowTest, ExpressionHasNoSliderUntilUnlinked) {
  const std::string grammar_body = "\naxiom: F\nF -> FF\n";
  write_file(grammar_path, "define: t = 2.5\ngenerations: ceil(t)" + grammar_body);
  WindowDriver& window = open_window();
  window.click("Generations expression");
  EXPECT_FALSE(window.read_frames().back().controls.contains("Generations slider"));
  window->type_text("floor(t)");
  ASSERT_TRUE(wait_for_text("define: t = 2.5\ngenerations: floor(t)" + grammar_body));
  window.click("unlink Generations");
  window.enter_text("Generations", "4");
  EXPECT_TRUE(wait_for_text("define: t = 2.5\ngenerations: 4 /* was floor(t) */" + grammar_body));
}

TEST_F(WindowTest, OffersToRemoveCroppingStoredView) {
  write_file(grammar_path, "view: 0, 1, 2\n" + std::string(weed_grammar));
  open_window().click("Remove the view");
  EXPECT_TRUE(wait_for_text(weed_grammar));
  EXPECT_TRUE(wait_for_fitted_image(weed_grammar));
}

TEST_F(WindowTest, LeftDragOrbitsAndRightOrShiftDragPans) {
  write_file(grammar_path, bush_3d_grammar);
  WindowDriver& window = open_window("weed.lsys --orbit 0,0");
  const Model orbited_model = read_model(make_source(bush_3d_grammar), make_orbit_overrides(-50, 20));
  Camera camera = make_fitted_camera(read_model(make_source(bush_3d_grammar), make_orbit_overrides(0, 0)),
                                     window.find_control("canvas").size);
  drag_canvas({100, 40});
  ASSERT_TRUE(wait_for_image(render_expected_image(orbited_model, camera)));
  drag_canvas({60, -20}, 3);
  window->set_key_state("Shift_L", true);
  drag_canvas({-100, 50});
  window->set_key_state("Shift_L", false);
  camera.pan_by_pixels({-40, 30});
  ASSERT_TRUE(wait_for_image(render_expected_image(orbited_model, camera)));
  window.click("Fit");
  EXPECT_TRUE(wait_for_image(render_fitted_to_canvas(orbited_model)));
}

TEST_F(WindowTest, GallerySelectionPromptsForUnsavedChangesAndSavesAsNewFile) {
  WindowDriver& window = open_window();
  append_text("F");
  window.click("Gallery");
  window.click("tile dragon");
  ASSERT_TRUE(wait_for_dialog("Save the changes"));
  window.click("Don't save");
  const std::string dragon_grammar = load_bundled_source("dragon").bytes;
  ASSERT_TRUE(wait_for_fitted_image(dragon_grammar));

  window->press_keys("ctrl+s");
  window.enter_text("Name", "weed");
  ASSERT_TRUE(wait_for_dialog("Replace weed.lsys"));
  window->press_keys("Return");  // a redundant Enter must not confirm
  window.click("Cancel");
  window.enter_text("Name", "curve");
  ASSERT_TRUE(wait_until([&] { return exists(directory.get_path() / "curve.lsys"); }));
  EXPECT_EQ(read_file(directory.get_path() / "curve.lsys"), dragon_grammar);

  for (const char* name : {"File", "menu Open recent", "recent weed.lsys"}) window.click(name);
  EXPECT_TRUE(wait_for_text(weed_grammar));
}

TEST_F(WindowTest, OpensLibraryAndSelectsEntry) {
  const std::string fractint_library =
      "Square {\n Angle 4\n Axiom F+F+F+F\n}\nKoch {\n Angle 6\n Axiom F\n F=F+F--F+F\n}\n";
  write_file(directory.get_path() / "shapes.l", fractint_library);
  WindowDriver& window = open_window();
  window.find_control("canvas");
  window->press_keys("ctrl+o");
  window.click("file shapes.l");
  window.click("Open");
  ASSERT_TRUE(wait_for_text(fractint_library));
  window.click("Gallery");
  window.click("tile Koch");
  Overrides overrides;
  overrides.entry = "Koch";
  window.find_control("Convert to .lsys");
  const Image expected = render_fitted_to_canvas(read_model(make_source(fractint_library), overrides));
  EXPECT_TRUE(wait_for_image(expected));
}

TEST_F(WindowTest, AppliesVariationAndUndoRevertsIt) {
  WindowDriver& window = open_window();
  window.click("Variations");
  window.click("tile k 2");
  ASSERT_TRUE(wait_for_substring("k = 2 in"));
  window->press_keys("ctrl+z");
  EXPECT_TRUE(wait_for_text(weed_grammar));
}

TEST_F(WindowTest, StepsThroughGenerationsWithFixedCameraAndShowsInspector) {
  WindowDriver& window = open_window();
  window.click("Inspector");
  window.find_control("turtle time");
  window.find_control("plot");
  Model model = parse_test_model(weed_grammar);
  const Camera camera = make_fitted_camera(model, window.find_control("canvas").size);
  model.generations = 2;
  window.click("back");
  ASSERT_TRUE(wait_for_image(render_expected_image(model, camera)));
  window.click("play");
  EXPECT_TRUE(wait_for_fitted_image(weed_grammar));
}

TEST_F(WindowTest, ReportsOversizedGenerationAndRecovers) {
  const std::string text = "generations: 3\naxiom: F(1)\nF(x) -> F(x/2)+F(x)\n";
  write_file(grammar_path, text);
  WindowDriver& window = open_window();
  window.enter_text("Generations", "60");
  window.find_control("problem");
  window.click("Undo");
  EXPECT_TRUE(wait_for_fitted_image(text));
}

TEST_F(WindowTest, AcceptsInputDuringLongJobAndCancelsIt) {
  write_file(grammar_path, "generations: 38\naxiom: F(1)\nF(x) -> F(x*1)+F(x)\n");
  WindowDriver& window = open_window();
  const PixelPosition editor_position = window.find_control("editor").get_position();
  const PixelPosition draw_button_position = window.find_control("Draw anyway").get_position();
  window.drag(draw_button_position, draw_button_position);
  ASSERT_TRUE(wait_until([&] { return window.read_frames().back().controls.contains("Stop"); }));
  window.drag(editor_position, editor_position);
  window->type_text("#");
  const auto is_busy_again = [&](const ReportedFrame& frame) {
    return frame.text.ends_with('#') && frame.controls.contains("Stop");
  };
  ASSERT_TRUE(wait_until([&] { return is_busy_again(window.read_frames().back()); }));
  const PixelPosition stop_button_position = window.read_frames().back().controls.at("Stop").get_position();
  window.drag(stop_button_position, stop_button_position);
  EXPECT_TRUE(
      window.wait_for_frame([](const ReportedFrame& frame) { return frame.controls.contains("Try again"); }));
}

TEST_F(WindowTest, ExportsViewAndConfirmsOverwrite) {
  WindowDriver& window = open_window();
  const Image panned_image =
      translate_image(render_fitted_to_canvas(parse_test_model(weed_grammar)), {-60, 10});
  drag_canvas({-60, 10});
  window.click("Export…");
  window.enter_text("Name", "leaf.png");  // the "f" must not trigger the fit shortcut
  const std::filesystem::path png_path = directory.get_path() / "leaf.png";
  ASSERT_TRUE(wait_until([&] { return exists(png_path); }));
  EXPECT_TRUE(are_images_similar(read_png(png_path), panned_image));

  const std::filesystem::path svg_path = directory.get_path() / "leaf.svg";
  write_file(svg_path, "mine");
  for (const char* name : {"Export…", "SVG", "Export"}) window.click(name);
  ASSERT_TRUE(wait_for_dialog("Replace leaf.svg"));
  EXPECT_EQ(read_file(svg_path), "mine");
  window.click("Replace");
  ASSERT_TRUE(wait_until([&] { return read_file(svg_path) != "mine"; }));
  ASSERT_EQ(run_shell(fmt::format("rsvg-convert '{}' -o '{}'", svg_path.string(), png_path.string())).status,
            0);
  const Bounds exported_bounds = find_foreground_bounds(read_png(png_path)).value_or(Bounds{});
  const Bounds displayed_bounds = find_foreground_bounds(panned_image).value_or(Bounds{});
  EXPECT_LT(std::hypot(exported_bounds.min.x - displayed_bounds.min.x,
                       exported_bounds.min.y - displayed_bounds.min.y),
            2);
  EXPECT_LT(std::hypot(exported_bounds.max.x - displayed_bounds.max.x,
                       exported_bounds.max.y - displayed_bounds.max.y),
            2);
}

TEST_F(WindowTest, ReloadsChangedFileUnlessEditsWouldBeLost) {
  WindowDriver& window = open_window();
  const std::string external_text = std::string(weed_grammar) + "-F";
  write_file(grammar_path, external_text);
  ASSERT_TRUE(wait_for_fitted_image(external_text));
  append_text("F");
  ASSERT_TRUE(wait_for_text(external_text + 'F'));
  write_file(grammar_path, weed_grammar);
  window.find_control("Keep my text");
  EXPECT_EQ(window.read_frames().back().text, external_text + 'F');
  window.click("Load the file");
  EXPECT_TRUE(wait_for_text(weed_grammar));
}

TEST_F(WindowTest, RestoresAutosaveAfterKill) {
  open_window();
  append_text("[[ unfinished");
  const std::string text = std::string(weed_grammar) + "[[ unfinished";
  ASSERT_TRUE(wait_for_text(text));
  kill_window();
  WindowDriver& window = open_window("");
  ASSERT_TRUE(wait_for_dialog("Restore"));
  window.click("Restore");
  ASSERT_TRUE(wait_for_text(text));
  window->request_close();
  window.click("Save");
  EXPECT_EQ(window.wait_for_exit(), 0);
  EXPECT_EQ(read_file(grammar_path), text);
  EXPECT_TRUE(is_empty(directory.get_path() / ".state/frond/recovery"));
}

TEST_F(WindowTest, EditsAndSavesWithoutDevice) {
  const TemporaryDirectory empty_vendor_directory;
  WindowDriver& window = open_window("weed.lsys", fmt::format("-u OCL_ICD_FILENAMES OCL_ICD_VENDORS='{}'",
                                                              empty_vendor_directory.get_path().string()));
  window.find_control("problem");
  append_text("F");
  window->press_keys("ctrl+s");
  EXPECT_TRUE(wait_until([&] { return read_file(grammar_path) == std::string(weed_grammar) + 'F'; }));
}

TEST_F(WindowTest, PreservesTextAndRecoversAfterDeviceFailure) {
  const std::filesystem::path fault_flag_path = directory.get_path() / "fault";
  for (const std::string function : {"clCreateContext", "clBuildProgram", "clCreateBuffer",
                                     "clEnqueueNDRangeKernel", "clEnqueueReadBuffer"}) {
    SCOPED_TRACE(function);
    write_file(grammar_path, weed_grammar);
    write_file(fault_flag_path, "");
    WindowDriver& window =
        open_window("weed.lsys", make_shim_prefix("SHIM_WHILE=fault SHIM_FAIL=" + function));
    window.find_control("problem");
    append_text("F");
    ASSERT_TRUE(wait_for_text(std::string(weed_grammar) + 'F'));
    window.find_control("problem");

    std::filesystem::remove(fault_flag_path);
    window->type_text("F");
    EXPECT_TRUE(wait_for_fitted_image(std::string(weed_grammar) + "FF"));
    window->press_keys("ctrl+s");
    EXPECT_TRUE(wait_until([&] { return read_file(grammar_path) == std::string(weed_grammar) + "FF"; }));
    close_window();
  }
}

TEST_F(WindowTest, ScalesWithScreenDpi) {
  const std::uint32_t default_height = open_window().find_control("Export…").size.height;
  write_file(directory.get_path() / "resources", "Xft.dpi: 144\n");
  EXPECT_EQ(open_window("weed.lsys", "XENVIRONMENT=resources").find_control("Export…").size.height,
            default_height * 3 / 2);
}

// `prefix` is inserted before the program in the shell command.
void expect_gui_exit(const std::string& prefix, const std::string& arguments, int expected_status,
                     const std::string& expected_message) {
  const ProcessResult result =
      run_shell(fmt::format("{} timeout 90 '{}' {}", prefix, FROND_GUI_PROGRAM, arguments));
  EXPECT_EQ(result.status, expected_status) << result.err;
  EXPECT_THAT(expected_status == 0 ? result.out : result.err, HasSubstr(expected_message));
}

TEST(GuiStartupTest, ReportsMissingDisplay) {
  expect_gui_exit("env -u DISPLAY", "", 1, "DISPLAY is not set");
}

TEST(GuiStartupTest, ReportsUnreachableDisplay) {
  expect_gui_exit("DISPLAY=nonsense", "", 1, "cannot connect to the display");
}

TEST(GuiStartupTest, RejectsUnknownConstant) { expect_gui_exit("", "-D height=2", 1, "unknown constant"); }

TEST(GuiStartupTest, RejectsInvalidUsage) { expect_gui_exit("", "one two", 2, "two"); }

TEST(GuiStartupTest, PrintsHelpWithoutDisplay) {
  expect_gui_exit("env -u DISPLAY", "--help", 0, "--generations");
}

}  // namespace
}  // namespace frond
