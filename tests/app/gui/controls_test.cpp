#include <gmock/gmock.h>

#include "app/gui/workspace/variation_axis.hpp"
#include "tests/app/gui/expected_images.hpp"
#include "tests/app/gui/workspace_fixture.hpp"

namespace frond::gui {
namespace {

using ControlsTest = WorkspaceTest;
using testing::HasSubstr;

constexpr const char* linked_grammar =
    "define: t = 2.5 in 0..7, half = t/2\ngenerations: ceil(t)\nangle: 10*t\nseed: floor(t)\n"
    "line width: half\norbit: t 10\naxiom: F\nF -> F[&F]+F : 1\nF -> F-F : 1\n";

TEST_F(ControlsTest, DoNotOverwriteExpression) {
  open_workspace(make_source(linked_grammar));
  for (const lsys::Key key :
       {lsys::Key::generations, lsys::Key::angle, lsys::Key::seed, lsys::Key::line_width})
    workspace->set_value(key, "1");
  workspace->set_value({"half", 1, {}});
  EXPECT_EQ(get_text(), linked_grammar);
  EXPECT_EQ(workspace->dialog_queue.get_notification().value_or(Notification{}).text,
            "Not changed: the value is the expression 't/2'");

  workspace->set_value({"t", 1.5, std::pair(0.0, 7.0)});
  wait_until_idle();
  EXPECT_EQ(workspace->get_model()->generations, 2);
  EXPECT_EQ(workspace->get_model()->angle_degrees, 15);
}

TEST_F(ControlsTest, SetValueAfterUnlinking) {
  open_workspace(make_source(linked_grammar)).unlink_setting(lsys::Key::generations, "3");
  workspace->set_value(lsys::Key::generations, "4");
  workspace->unlink_constant(compute_model_traits(*workspace->get_model()).constants[1]);
  EXPECT_THAT(get_text(), HasSubstr("half = 1.25 /* was t/2 */\ngenerations: 4 /* was ceil(t) */\n"));
}

TEST_F(ControlsTest, VariationsAndSavingPreserveExpressions) {
  const std::filesystem::path file = directory.get_path() / "linked.lsys";
  write_file(file, linked_grammar);
  open_workspace(load_file(file)).viewport.orbit_camera({20, 10});
  workspace->viewport.pan_camera({5, 5});
  EXPECT_THAT(workspace->get_notes(), testing::Contains(HasSubstr("saving does not store this camera")));
  workspace->document_controller.save();
  EXPECT_EQ(read_file(file), linked_grammar);

  const std::vector<VariationAxis> axes =
      get_variation_axes(*workspace->get_model(), workspace->get_expressions());
  ASSERT_EQ(axes.size(), 1);
  workspace->apply_variation(make_variations(axes.front(), make_orbit_overrides(50, 0)).back().overrides);
  std::string expected = linked_grammar;
  EXPECT_EQ(get_text(), expected.replace(expected.find("2.5"), 3, "7"));
}

TEST(DocumentTest, PreservesOverriddenExpressionInComment) {
  Overrides overrides;
  overrides.generations = 5;
  EXPECT_THAT(Document(make_source(linked_grammar), overrides).get_source().bytes,
              HasSubstr("generations: 5 /* was ceil(t) */\n"));
}

TEST(DocumentTest, PastesUpToGrammarSizeLimit) {
  Document document(make_source("axiom: F"));
  const std::string max_size_text(max_grammar_bytes, 'F');
  EXPECT_THAT([&] { document.paste_text(max_size_text); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("16 MiB")));
  EXPECT_FALSE(document.is_modified());
  document.get_buffer().select_range(CaretMotion::start, CaretMotion::end);
  document.paste_text(max_size_text);
  EXPECT_EQ(document.get_buffer().get_text().size(), max_grammar_bytes);
}

}  // namespace
}  // namespace frond::gui
