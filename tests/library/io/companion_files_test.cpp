#include "library/export/companion_files.hpp"

#include "frond/export.hpp"
#include "library/model/metadata.hpp"
#include "library/model/svg_metadata.hpp"
#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/test_device.hpp"

namespace frond {
namespace {

constexpr const char* obj_command = "frond export plant -n 2 -o tree.obj";
constexpr const char* frames_command = "frond export plant -n 2 --size 40x40 --frames -o IMG.png";

class CompanionFileTest : public CommandLineTest {
 protected:
  // Selects a nonexistent device, so the overwrite error must precede any device work.
  void expect_protected(const std::string& command, const std::string& name) const {
    const std::string snapshot_command = "ls -A; cksum * 2>&1; true";
    const std::string initial_snapshot = get_stdout(snapshot_command);
    expect_failure(command + " --device absent", 1, fmt::format("will not replace '{}'", name));
    EXPECT_EQ(get_stdout(snapshot_command), initial_snapshot);
  }
};

TEST_F(CompanionFileTest, OverwritingForeignMaterialFileRequiresForce) {
  for (const char* text : {"newmtl bark\nKd 1 0 0\n", "", "# Made by frond.\n# and by me\n"}) {
    write_file(get_path("tree.mtl"), text);
    expect_protected(obj_command, "tree.mtl");
  }
  expect_failure(obj_command, 1, "--force");
  expect_success(fmt::format("{} --force", obj_command));
  EXPECT_THAT(read_file(get_path("tree.mtl")), testing::HasSubstr("newmtl colour_162e22"));
}

TEST_F(CompanionFileTest, GeneratedMaterialFileIsOverwrittenUnlessModified) {
  for (const char* create_command : {"frond export penrose-rhombs -n 1 -o tree.obj",
                                     "cp '" FROND_SOURCE_DIR "/tests/released/rhombs.mtl' tree.mtl"}) {
    for (const char* edit_command :
         {"echo 'map_Kd bark.png' >>tree.mtl", "sed -i 's/Ns 100/Ns 101/' tree.mtl"}) {
      SCOPED_TRACE(fmt::format("{}; {}", create_command, edit_command));
      expect_success(
          fmt::format("rm -f tree.*; {0} && {1} && {0} && {2}", create_command, obj_command, edit_command));
      expect_protected(obj_command, "tree.mtl");
    }
  }
}

TEST_F(CompanionFileTest, OverwritingForeignFramesRequiresForce) {
  expect_success("cp '" FROND_SOURCE_DIR "/tests/released/embedded.png' IMG-0001.png");
  write_file(get_path("IMG-0002.png"), "photo");
  write_file(get_path("IMG-0003.png"), "photo");
  expect_protected(frames_command, "IMG-0001.png");
  expect_failure(frames_command, 1, "2 such files would be replaced, the last being 'IMG-0002.png'");
  expect_success(fmt::format("{0} --force && {0}", frames_command));
  EXPECT_EQ(read_file(get_path("IMG-0003.png")), "photo");
}

TEST_F(CompanionFileTest, FrameWithAnyModifiedByteIsProtected) {
  expect_success(frames_command);
  const std::string original = read_file(get_path("IMG-0001.png"));
  EXPECT_FALSE(is_protected_companion(get_path("IMG-0001.png")));
  for (std::size_t index = 0; index < original.size(); ++index) {
    std::string edited = original;
    edited[index] ^= 1;
    write_file(get_path("IMG-0001.png"), edited);
    EXPECT_TRUE(is_protected_companion(get_path("IMG-0001.png"))) << index;
  }
}

TEST_F(CompanionFileTest, SymlinkIsCheckedByItsTarget) {
  expect_success("ln -s library.mtl tree.mtl");
  expect_protected(obj_command, "tree.mtl");
  write_file(get_path("library.mtl"), "newmtl bark\n");
  expect_protected(obj_command, "tree.mtl");
  expect_success(fmt::format("{0} --force && {0} && test -L tree.mtl", obj_command));
}

TEST_F(CompanionFileTest, ForceIsNeitherEmbeddedNorReadFromImage) {
  EXPECT_EQ(get_stdout("frond export plant -n 2 --embed --force -o -"),
            get_stdout("frond export plant -n 2 --embed -o -"));
  write_file(get_path("a.svg"),
             "<svg>" + format_metadata_element(encode_metadata({"axiom: F", {{"force", ""}}})));
  write_file(get_path("IMG-0000.png"), "photo");
  expect_protected("frond export a.svg --frames -o IMG.png", "IMG-0000.png");
}

TEST_F(CompanionFileTest, LibraryProtectsFileCreatedDuringExport) {
  const Model model = read_model({"line", "generations: 2\naxiom: F\nF -> FF\n", std::nullopt}, {});
  const auto on_progress = [&](const Progress&) { write_file(get_path("IMG-0001.png"), "photo"); };
  EXPECT_THAT(
      [&] {
        export_model(get_test_device_handle(), model, {.size = ImageSize{9, 9}, .frames = true},
                     get_path("IMG.png"), on_progress);
      },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("IMG-0001.png': it lacks")));
  EXPECT_EQ(get_stdout("ls -A && cat IMG-0001.png"), "IMG-0001.png\nphoto");
}

}  // namespace
}  // namespace frond
