#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/app/gui/window_fixture.hpp"

namespace frond {
namespace {

using FocusTest = WindowTest;

TEST_F(WindowTest, TabIndentsAndCommentTogglePreservesProduction) {
  const std::string text_prefix = "generations: 3\nangle: 30\naxiom: A\nA -> F\n";
  const std::string text = text_prefix + "  [+A]\n  [-A]";
  write_file(grammar_path, text);
  WindowDriver& window = open_window();
  window.click("editor");
  for (const char* keys : {"ctrl+End", "shift+Up", "Tab"}) window->press_keys(keys);
  ASSERT_TRUE(wait_for_text(text_prefix + "      [+A]\n      [-A]"));
  window->press_keys("shift+Tab");
  ASSERT_TRUE(wait_for_text(text));
  for (const char* keys : {"Left", "ctrl+slash"}) window->press_keys(keys);
  ASSERT_TRUE(wait_for_text(text_prefix + "  # [+A]\n  [-A]"));
  EXPECT_TRUE(wait_for_fitted_image(text_prefix + "  [-A]"));
  window->press_keys("ctrl+slash");
  EXPECT_TRUE(wait_for_text(text));
}

TEST_F(FocusTest, MovesToNewDocumentFromCanvasAndAfterDialog) {
  WindowDriver& window = open_window();
  window.click("canvas");
  window->press_keys("ctrl+n");
  window->type_text("# f");
  ASSERT_TRUE(wait_for_substring("[F]\n# f"));

  window->press_keys("ctrl+n");
  window.click("Don't save");
  window->type_text("# g");
  EXPECT_TRUE(wait_for_substring("[F]\n# g"));
}

TEST_F(FocusTest, MovesToNewDocumentFromFieldAndDiscardsFieldEdit) {
  WindowDriver& window = open_window();
  window.click("Angle");
  window->type_text("77");
  window->press_keys("ctrl+n");
  window->type_text("# h");
  EXPECT_TRUE(wait_for_substring("angle: 25\naxiom: F\nF -> F[+F]F[-F][F]\n# h"));
}

TEST_F(FocusTest, MovesToDocumentOpenedFromFileDialogOrGallery) {
  WindowDriver& window = open_window("");
  window.click("canvas");
  window->press_keys("ctrl+o");
  window.enter_text("Name", "weed.lsys");
  window->type_text("#");
  ASSERT_TRUE(wait_for_text('#' + std::string(weed_grammar)));
  window->press_keys("ctrl+z");
  for (const char* name : {"Gallery", "search", "tile dragon"}) window.click(name);
  window->type_text("#");
  EXPECT_TRUE(wait_for_text('#' + load_bundled_source("dragon").bytes));
}

TEST_F(FocusTest, StaysInEditorAfterDialogs) {
  WindowDriver& window = open_window();
  std::string expected = weed_grammar;
  append_text("");
  for (const auto& [keys, control_name] : {std::pair("ctrl+shift+s", "Name"), std::pair("ctrl+e", "Name"),
                                           std::pair("ctrl+o", "Name"), std::pair("F1", "Close")}) {
    window->press_keys(keys);
    window.find_control(control_name);
    window->press_keys("Escape");
    window->type_text("F");
    ASSERT_TRUE(wait_for_text(expected += 'F')) << keys;
  }
}

TEST_F(FocusTest, ReturnsToEditorOnEnterOrEditMenu) {
  WindowDriver& window = open_window();
  window.click("canvas");
  window->press_keys("Return");
  window->type_text("#");
  ASSERT_TRUE(wait_for_text('#' + std::string(weed_grammar)));
  for (const char* name : {"canvas", "Edit", "menu Select all"}) window.click(name);
  window->type_text("F");
  EXPECT_TRUE(wait_for_text("F"));
}

// Keys are X keycodes, so the test does not depend on xdo's character lookup. 37 is Ctrl, 50 is Shift, and
// 108 selects the second layout while it is held.
struct KeyboardLayout {
  const char* name;
  const char* xkb_layouts;
  const char* control;
  const char* plus;
  const char* minus;
  const char* slash;
  const char* zero;
  const char* letter_a;
  const char* letter_z;
};

class ShortcutTest : public WindowTest, public testing::WithParamInterface<KeyboardLayout> {
 protected:
  void SetUp() override { set_layout(GetParam().xkb_layouts); }
  void TearDown() override { set_layout("us"); }

  static void set_layout(const char* xkb_layouts) {
    ASSERT_EQ(
        run_shell(fmt::format("setxkbmap -layout {} -option '' -option grp:switch", xkb_layouts)).status, 0);
  }
  void press_with_control(const std::string& keys) {
    (*driver)->press_keys(GetParam().control + ("+" + keys));
  }
};

TEST_P(ShortcutTest, FollowsKeyboardLayout) {
  const KeyboardLayout& layout = GetParam();
  WindowDriver& window = open_window();
  drag_canvas({50, 0});
  window.click("editor");
  press_with_control(layout.zero);
  ASSERT_TRUE(wait_for_fitted_image(weed_grammar));

  press_with_control(layout.letter_a);
  press_with_control(layout.slash);
  ASSERT_TRUE(wait_for_substring("# axiom: F\n# F ->"));
  press_with_control(layout.letter_z);
  ASSERT_TRUE(wait_for_text(weed_grammar));

  const auto get_height = [](const ReportedFrame& frame) { return frame.controls.at("Export…").size.height; };
  const std::uint32_t height = get_height(window.read_frames().back());
  press_with_control(layout.plus);
  ASSERT_TRUE(window.wait_for_frame([&](const ReportedFrame& frame) { return get_height(frame) > height; }));
  press_with_control(layout.minus);
  ASSERT_TRUE(window.wait_for_frame([&](const ReportedFrame& frame) { return get_height(frame) == height; }));

  // ImGui text fields receive the same shortcuts.
  window.click("Angle");
  window->press_keys("End");
  press_with_control(layout.letter_a);
  window->type_text("7");
  window->press_keys("Return");
  EXPECT_TRUE(wait_for_substring("angle: 7\n"));
}

INSTANTIATE_TEST_SUITE_P(
    Layouts, ShortcutTest,
    testing::Values(KeyboardLayout{"American", "us", "37", "50+21", "20", "61", "19", "38", "52"},
                    KeyboardLayout{"German", "de", "37", "35", "61", "50+16", "19", "38", "29"},
                    KeyboardLayout{"French", "fr", "37", "50+21", "15", "50+60", "19", "24", "25"},
                    KeyboardLayout{"Russian", "ru", "37", "50+21", "20", "50+51", "19", "38", "52"},
                    KeyboardLayout{"RussianAsSecond", "us,ru", "108+37", "21", "20", "61", "19", "38", "52"},
                    KeyboardLayout{"GermanAsSecond", "us,de", "108+37", "35", "61", "50+16", "19", "38",
                                   "29"}),
    [](const auto& param_info) { return param_info.param.name; });

class ClipboardTest : public WindowTest {
 public:
  // xclip serves `bytes` in the background, until the selection owner changes or the display closes.
  void copy_from_other_program(const std::string& bytes, const std::string& target = "UTF8_STRING") {
    const std::filesystem::path path = directory.get_path() / "clipboard";
    write_file(path, bytes);
    ASSERT_EQ(
        run_shell(fmt::format("xclip -selection clipboard -t {} '{}' >/dev/null 2>&1", target, path.string()))
            .status,
        0);
    ASSERT_TRUE(wait_until([&] { return paste_into_other_program(target) == bytes; }));
  }
  static std::string paste_into_other_program(const std::string& target = "UTF8_STRING") {
    return run_shell("timeout 60 xclip -selection clipboard -o -t " + target).out;
  }
};

TEST_F(ClipboardTest, PastesAndCopiesSeveralMegabytes) {
  std::string large_text = "axiom: F\n";
  for (int line = 0; large_text.size() < 2'500'000; ++line) large_text += fmt::format("# δ {:→>200}\n", line);
  copy_from_other_program(large_text);
  WindowDriver& window = open_window();
  window.click("editor");
  for (const char* keys : {"ctrl+a", "ctrl+v"}) window->press_keys(keys);
  ASSERT_TRUE(wait_for_text(large_text));

  window->type_text("#");
  for (const char* keys : {"ctrl+a", "ctrl+x"}) window->press_keys(keys);
  ASSERT_TRUE(wait_for_text(""));
  EXPECT_TRUE(paste_into_other_program() == large_text + '#');
}

TEST_F(ClipboardTest, RejectsOversizedPasteAndAcceptsNextPaste) {
  copy_from_other_program(std::string(max_grammar_bytes + (2 << 20), 'F'));
  WindowDriver& window = open_window();
  append_text("");
  window->press_keys("ctrl+v");
  ASSERT_TRUE(wait_for_dialog("Not pasted"));
  window.click("OK");
  copy_from_other_program("+F");
  window->press_keys("ctrl+v");
  EXPECT_TRUE(wait_for_text(weed_grammar + std::string("+F")));
}

TEST_F(ClipboardTest, PastesLatin1ButNotImage) {
  copy_from_other_program("not text", "image/png");
  WindowDriver& window = open_window();
  append_text("");
  window->press_keys("ctrl+v");
  window->press_keys("Return");
  ASSERT_TRUE(wait_for_text(weed_grammar + std::string("\n")));
  copy_from_other_program("# 90\xb0", "STRING");
  window->press_keys("ctrl+v");
  EXPECT_TRUE(wait_for_text(weed_grammar + std::string("\n# 90°")));
}

TEST_F(ClipboardTest, OffersTargetsAndLatin1) {
  write_file(grammar_path, "# 90° →");
  WindowDriver& window = open_window();
  window.click("editor");
  for (const char* keys : {"ctrl+a", "ctrl+x"}) window->press_keys(keys);
  ASSERT_TRUE(wait_for_text(""));
  EXPECT_EQ(paste_into_other_program("TARGETS"), "TARGETS\nUTF8_STRING\nTEXT\nSTRING\n");
  EXPECT_EQ(paste_into_other_program("STRING"), "# 90\xb0 ?");
}

}  // namespace
}  // namespace frond
