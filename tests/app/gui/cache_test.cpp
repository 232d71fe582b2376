#include <fmt/format.h>
#include <gmock/gmock.h>

#include <vector>

#include "tests/app/gui/expected_images.hpp"
#include "tests/app/gui/workspace_fixture.hpp"
#include "tests/support/random/test_rng.hpp"

namespace frond::gui {
namespace {

using CacheInvalidationTest = WorkspaceTest;

// Each entry lists the alternatives for one line of a grammar.
std::vector<std::vector<std::string>> get_line_alternatives() {
  return {{"", "# a comment", "/* two\nlines */"},
          {"", "palette: #f00 #0f0", "palette: #00f #0f0", "palette: #f00 #0f0 #00f",
           "palette: #f00 #0f0 #00f #000"},
          {"", "background: #123"},
          {"", "line width: 3"},
          {"", "widest: 5%", "width unit: 0.3"},
          {"", "initial colour: 3"},
          {"", "angle: 25", "angle: 60"},
          {"", "seed: 4"},
          {"", "step factor: 0.5"},
          {"", "ignore: &", "draw: G F", "turtle: X turn-left 10"},
          {"define: k = 1", "define: k = 2"},
          {"generations: 2", "generations: 3"},
          {"axiom: F'F+F'F'\"!F", "axiom: FX+F\ncolour by: depth", "axiom: FX+F\ncolour by: position",
           "axiom: FX+F", "axiom: F'&F(k)+F"},
          {"F -> FF", "F -> F[+F]-F", "F -> F+F : 1\nF -> F-F : 1"}};
}

// Generates frame requests whose grammar and camera differ by small random edits.
class RandomEditGenerator {
 public:
  // With an odd `seed`, the geometry stays large enough to use LOD traversal.
  explicit RandomEditGenerator(std::uint32_t seed) : rng_(seed), uses_lod_(seed % 2 == 1) {
    for (const auto& alternatives : alternatives_) lines_.push_back(rng_.pick_element(alternatives));
  }

  const FrameRequest& make_next_request() {
    if (!request_.derivation.model || !rng_.is_one_in(4)) edit_text();
    if (rng_.is_one_in(8)) request_.camera.orbit.azimuth += 40;
    if (rng_.is_one_in(8))
      request_.derivation.generation = rng_.is_one_in(2) ? std::optional(1U) : std::nullopt;
    if (rng_.is_one_in(6))
      request_.turtle_step = uses_lod_ || request_.turtle_step ? std::nullopt : std::optional(5U);
    request_.allows_fewer_samples = rng_.is_one_in(2);
    return request_;
  }

 private:
  void edit_text() {
    constexpr std::size_t palette_index = 1;
    const std::size_t index = rng_.is_one_in(4) ? palette_index : rng_.next_below(lines_.size());
    lines_[index] = rng_.pick_element(alternatives_[index]);
    if (uses_lod_) {
      lines_.end()[-3] = "generations: 20";
      lines_.end()[-2] = "axiom: F'F+F'F'F";
      lines_.end()[-1] = "F -> FF";
    }
    std::string text;
    for (const std::string& line : lines_) text += line + '\n';
    request_.derivation.model = std::make_shared<const Model>(parse_test_model(text));
  }

  TestRng rng_;
  bool uses_lod_;
  std::vector<std::vector<std::string>> alternatives_ = get_line_alternatives();
  std::vector<std::string> lines_;
  FrameRequest request_{.camera = {{96, 64}, {}}, .fits_view = true};
};

void expect_equal_frames(const FrameResult& actual, const FrameResult& expected) {
  EXPECT_TRUE(actual.image.pixels == expected.image.pixels);
  EXPECT_EQ(actual.camera.view, expected.camera.view);
  EXPECT_EQ(actual.palette, expected.palette);
  EXPECT_EQ(actual.notes, expected.notes);
  EXPECT_EQ(actual.is_3d, expected.is_3d);
}

TEST(DeviceCacheTest, CachedFrameMatchesUncachedFrameAfterRandomEdits) {
  DeviceCache warm_cache({});
  DeviceCache cold_cache({});
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    RandomEditGenerator generator(seed);
    for (int edit_index = 0; edit_index < 40 && !HasFailure(); ++edit_index) {
      const FrameRequest& request = generator.make_next_request();
      SCOPED_TRACE(
          fmt::format("seed {}, edit {}:\n{}", seed, edit_index, request.derivation.model->source.bytes));
      cold_cache.evict_scene();
      expect_equal_frames(render_frame(warm_cache, request), render_frame(cold_cache, request));
    }
  }
}

TEST(DeviceCacheTest, ReusesSceneWhenOnlyColourOrCommentChanges) {
  DeviceCache cache({});
  const auto get_geometry = [&](const std::string& lines) {
    const auto model =
        std::make_shared<const Model>(parse_test_model(lines + "\nn: 3\naxiom: F'F\nF -> FF\n"));
    return cache.get_scene({model}).scene.geometry;
  };
  const auto first_geometry = get_geometry("palette: #f00 #0f0");
  EXPECT_EQ(get_geometry("# blue\npalette: #00f #0f0\nline width: 2"), first_geometry);
}

TEST_F(CacheInvalidationTest, LongerPaletteRecoloursLodGeometry) {
  const std::string grammar_body = "\ngenerations: 20\naxiom: F'F'F'F\nF -> FF\n";
  open_workspace(make_source("palette: #ff0000 #00ff00" + grammar_body));
  replace_text("palette: #ff0000 #00ff00 #0000ff #000000" + grammar_body);
  EXPECT_TRUE(are_images_similar(wait_for_frame().image,
                                 render_fitted_image(parse_test_model(get_text()), canvas_size)));
}

TEST_F(CacheInvalidationTest, TurtleSteppingHandlesEquivalentGrammarWithRenumberedSymbols) {
  open_workspace(make_source("n: 1\nangle: 40\naxiom: A\nA -> FB+F\ninterpret:\nB -> -F\n"));
  workspace->playback.set_turtle_stepping(true);
  wait_until_idle();
  workspace->playback.seek(4);
  const Image expected = wait_for_frame().image;
  replace_text("n: 1\nangle: 40\naxiom: A\ninterpret:\nB -> -F\nrules:\nA -> FB+F\n");
  EXPECT_TRUE(are_images_similar(wait_for_frame().image, expected));
}

TEST_F(CacheInvalidationTest, NotesTrackTextWhenGenerationCountIsUnspecified) {
  const std::string grammar_body = "axiom: A(1)\nA(x) : x < 3 -> G+A(x+1)\n";
  open_workspace(make_source(grammar_body + "B -> \"G\"\n"));
  const std::vector<std::string> notes_with_quotes = workspace->get_notes();
  replace_text(grammar_body + "B -> G\n");
  wait_until_idle();
  const std::vector<std::string> notes = workspace->get_notes();
  EXPECT_NE(notes, notes_with_quotes);
  EXPECT_EQ(notes, open_workspace(make_source(get_text())).get_notes());
}

TEST_F(CacheInvalidationTest, ThumbnailIsRerenderedForLargerTile) {
  ThumbnailGrid& grid = open_workspace(make_source("axiom: F")).variation_grid;
  grid.set_thumbnails(workspace->get_model()->source, {{"tile"}});
  for (const std::uint32_t tile_size : {32U, 64U}) {
    grid.request_thumbnail(0, tile_size);
    wait_until_idle();
    ASSERT_TRUE(grid.get_thumbnails()[0].image);
    EXPECT_EQ(grid.get_thumbnails()[0].image->size.width, tile_size);
  }
}

TEST_F(CacheInvalidationTest, FailedThumbnailsAndWordPagesAreRetriedOnNewDevice) {
  ThumbnailGrid& grid = open_workspace(make_source("axiom: F"), "no such device").variation_grid;
  grid.set_thumbnails(workspace->get_model()->source, {{"tile"}});
  const auto fetch_page = [&] {
    grid.request_thumbnail(0, 32);
    const WordPage& page = workspace->inspector.get_page({workspace->get_model()}, false, 0);
    wait_until_idle();
    return page;
  };
  ASSERT_NE(fetch_page().error_message, "");
  workspace->select_device(workspace->get_devices().at(get_default_test_device().get_info().index));
  EXPECT_EQ(fetch_page().word_size, 1);
  EXPECT_TRUE(grid.get_thumbnails()[0].image);
}

TEST_F(CacheInvalidationTest, ModifiedViewFileIsReloaded) {
  const std::filesystem::path view_file = directory.get_path() / "model.v";
  write_file(directory.get_path() / "model.l", "Lsystem: 1\nderivation length: 1\nAxiom: F+F\nendlsystem\n");
  write_file(view_file, "angle increment: 30\n");
  ASSERT_EQ(open_workspace(load_file(directory.get_path() / "model.l")).get_model()->angle_degrees, 30);
  const auto initial_write_time = last_write_time(view_file);
  write_file(view_file, "angle increment: 50\n");
  last_write_time(view_file, initial_write_time + std::chrono::seconds(1));
  wait_until_idle();
  EXPECT_EQ(workspace->get_model()->angle_degrees, 50);
}

}  // namespace
}  // namespace frond::gui
