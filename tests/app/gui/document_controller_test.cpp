#include "app/gui/document/document_controller.hpp"

#include <gmock/gmock.h>

#include "language/reader/reader.hpp"
#include "tests/support/process.hpp"

namespace frond::gui {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr const char* native_grammar = "generations: 2\naxiom: F\nF -> F+F\n";
constexpr const char* fractint_library = "Koch {\n Angle 6\n Axiom F\n F=F+F--F+F\n}\n";

class DocumentControllerTest : public testing::Test {
 public:
  DocumentController& open_file(const std::string& name, const std::string& bytes,
                                const Overrides& overrides = {}) {
    write_file(get_path(name), bytes);
    return controller.emplace(Document(load_file(get_path(name)), overrides), dialogs, user_directories,
                              [] {});
  }
  [[nodiscard]] std::filesystem::path get_path(const std::string& name) const {
    return directory.get_path() / name;
  }
  void advance_clock() { controller->update(now += 1s); }
  std::string get_text() { return controller->get_document().get_source().bytes; }
  void insert_comment() { controller->get_document().get_buffer().insert_text(U"# mine\n"); }
  [[nodiscard]] std::string get_dialog_title() const {
    return dialogs.get_prompt() != nullptr ? dialogs.get_prompt()->title : "";
  }
  void answer_dialog(const std::string& label) {
    ASSERT_NE(dialogs.get_prompt(), nullptr);
    const auto& choices = dialogs.get_prompt()->buttons;
    dialogs.answer_prompt(
        static_cast<std::size_t>(std::ranges::find(choices, label, &PromptButton::label) - choices.begin()));
  }

  TemporaryDirectory directory;
  UserDirectories user_directories{get_path("settings"), get_path("recovery")};
  DialogQueue dialogs;
  std::optional<DocumentController> controller;
  Clock::time_point now = Clock::now();
};

TEST_F(DocumentControllerTest, SavePreservesCrlfLineEndings) {
  open_file("a.lsys", "axiom: F\r\n");
  insert_comment();
  controller->save();
  EXPECT_EQ(read_file(get_path("a.lsys")), "# mine\r\naxiom: F\r\n");
  EXPECT_FALSE(controller->get_document().is_modified());
}

TEST_F(DocumentControllerTest, ImportedDocumentNeverOverwritesItsSource) {
  for (const auto& [name, bytes] :
       {std::pair("library.lsys", fractint_library), std::pair("latin.lsys", "# caf\xe9\naxiom: F\n")}) {
    open_file(name, bytes);
    controller->get_document().set_value(lsys::Key::generations, "3");
    controller->save();
    ASSERT_TRUE(dialogs.get_file_request());
    dialogs.complete_file_request(get_path(name));
    answer_dialog("Replace");
    EXPECT_THAT(dialogs.get_prompt()->message, HasSubstr("imported from"));
    answer_dialog("OK");
    EXPECT_EQ(read_file(get_path(name)), bytes);

    controller->save();
    dialogs.complete_file_request(get_path(std::string(name) + ".new"));
    EXPECT_EQ(read_grammar(read_file(get_path(std::string(name) + ".new.lsys"))).grammar.generations, 3);
  }
}

TEST_F(DocumentControllerTest, UndoRevertsConversionWithTriggeringEdit) {
  Document& document = open_file("koch.l", fractint_library).get_document();
  document.set_value(lsys::Key::generations, "3");
  EXPECT_TRUE(is_lsys(get_text()));
  document.get_buffer().undo();
  EXPECT_EQ(get_text(), fractint_library);
}

TEST_F(DocumentControllerTest, OverridesApplyWithoutModifiedFlagAndPersistAfterReload) {
  Overrides overrides;
  overrides.generations = 5;
  open_file("a.lsys", native_grammar, overrides);
  EXPECT_EQ(get_text(), "generations: 5\naxiom: F\nF -> F+F\n");
  EXPECT_FALSE(controller->get_document().is_modified());
  write_file(get_path("a.lsys"), "axiom: G\n");
  advance_clock();
  EXPECT_EQ(get_text(), "generations: 5\naxiom: G\n");
}

TEST_F(DocumentControllerTest, ExternalChangeNeitherDiscardsEditsNorIsOverwrittenWithoutConfirmation) {
  open_file("a.lsys", native_grammar);
  insert_comment();
  const std::string edited = get_text();
  write_file(get_path("a.lsys"), "axiom: G\n");
  controller->save();
  EXPECT_EQ(get_dialog_title(), "Replace a.lsys?");
  answer_dialog("Cancel");
  advance_clock();
  EXPECT_EQ(get_text(), edited);
  EXPECT_EQ(read_file(get_path("a.lsys")), "axiom: G\n");
  controller->get_document().load_disk_version();
  EXPECT_EQ(get_text(), "axiom: G\n");
  controller->get_document().get_buffer().undo();
  EXPECT_EQ(get_text(), edited);
}

TEST_F(DocumentControllerTest, FailedOrCancelledSaveDoesNotClose) {
  open_file("koch.l", fractint_library);
  insert_comment();
  for (const auto& choice :
       {std::optional(get_path("absent/new.lsys")), std::optional<std::filesystem::path>()}) {
    controller->close();
    answer_dialog("Save");
    dialogs.complete_file_request(choice);
    EXPECT_EQ(get_dialog_title(), choice ? "Not saved" : "");
    if (choice) answer_dialog("OK");
    EXPECT_FALSE(controller->is_closed());
    EXPECT_TRUE(controller->get_document().is_modified());
  }
}

TEST_F(DocumentControllerTest, AutosaveIsOfferedAfterOwnerExitsUntilDiscarded) {
  open_file("a.lsys", native_grammar);
  insert_comment();
  advance_clock();
  const std::string edited = get_text();
  EXPECT_FALSE(AutosaveStore(user_directories.autosave).claim_orphaned_record());

  open_file("b.lsys", native_grammar);
  advance_clock();
  answer_dialog("Not now");
  controller->close();
  open_file("b.lsys", native_grammar);
  answer_dialog("Restore");
  advance_clock();
  EXPECT_EQ(get_text(), edited);
  EXPECT_EQ(controller->get_document().get_title(), "a.lsys");

  open_file("b.lsys", native_grammar);
  answer_dialog("Discard");
  EXPECT_TRUE(is_empty(user_directories.autosave));
}

TEST_F(DocumentControllerTest, RestoredAutosaveConfirmsBeforeOverwritingExternalChange) {
  for (const bool is_detected_before_crash : {false, true}) {
    open_file("a.lsys", native_grammar);
    insert_comment();
    advance_clock();
    write_file(get_path("a.lsys"), "axiom: G\n");
    if (is_detected_before_crash) {
      advance_clock();
      advance_clock();
    }
    open_file("b.lsys", native_grammar);
    answer_dialog("Restore");
    controller->save();
    EXPECT_EQ(get_dialog_title(), "Replace a.lsys?");
    EXPECT_EQ(read_file(get_path("a.lsys")), "axiom: G\n");
    answer_dialog("Replace");
    EXPECT_THAT(read_file(get_path("a.lsys")), HasSubstr("# mine"));
  }
}

TEST_F(DocumentControllerTest, RestoredAutosaveSavesToOriginalFileWithoutConfirmation) {
  open_file("a.lsys", native_grammar);
  insert_comment();
  advance_clock();
  open_file("b.lsys", native_grammar);
  answer_dialog("Restore");
  controller->save();
  EXPECT_THAT(read_file(get_path("a.lsys")), HasSubstr("# mine"));
}

TEST_F(DocumentControllerTest, ConversionPreservesEditsInOtherEntriesAndComments) {
  Document& document = open_file("koch.l", fractint_library).get_document();
  document.get_buffer().replace_text(
      U"Koch { ; my note\n Angle 6\n Axiom F\n F=F+F--F+F\n}\nOther {\n Angle 4\n Axiom F+F\n}\n");
  document.convert_to_lsys();
  for (const char* expected_fragment : {"; my note", "Other {", "Angle 4", "Axiom F+F"})
    EXPECT_THAT(get_text(), HasSubstr(expected_fragment));
  EXPECT_TRUE(is_lsys(get_text()));
  EXPECT_EQ(read_grammar(get_text()).grammar.angle_degrees, 60);
}

TEST_F(DocumentControllerTest, ReportsUnwritableRecoveryDirectory) {
  write_file(user_directories.autosave, "in the way");
  open_file("a.lsys", native_grammar);
  insert_comment();
  advance_clock();
  ASSERT_TRUE(dialogs.get_notification());
  EXPECT_THAT(dialogs.get_notification()->text, HasSubstr("Autosave failed"));
}

TEST_F(DocumentControllerTest, PersistsPreferencesAndIgnoresCorruptOnes) {
  open_file("a.lsys", native_grammar).get_preferences().shows_inspector = true;
  controller->close();
  const Preferences loaded_preferences = open_file("b.lsys", native_grammar).get_preferences();
  EXPECT_TRUE(loaded_preferences.shows_inspector);
  EXPECT_THAT(loaded_preferences.recent_files,
              testing::ElementsAre(get_path("b.lsys").string(), get_path("a.lsys").string()));
  for (const char* invalid_json : {"{\"window_wi", "{\"recent_files\": 3}", "[]"}) {
    write_file(user_directories.settings / "window.json", invalid_json);
    EXPECT_EQ(load_preferences(user_directories.settings), Preferences{});
  }
}

TEST_F(DocumentControllerTest, LoadsReleasedPreferences) {
  EXPECT_EQ(load_preferences(FROND_SOURCE_DIR "/tests/released"),
            (Preferences{.recent_files = {"maple.lsys"}, .device = ""}));
}

TEST_F(DocumentControllerTest, ClampsSavedWindowSizeToMinimum) {
  create_directories(user_directories.settings);
  write_file(user_directories.settings / "window.json", R"({"window_width": 800, "window_height": 500})");
  const Preferences preferences = load_preferences(user_directories.settings);
  EXPECT_EQ(preferences.window_width, 960);
  EXPECT_EQ(preferences.window_height, 560);
}

}  // namespace
}  // namespace frond::gui
