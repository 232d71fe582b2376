#include "app/gui/platform/fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <fstream>
#include <initializer_list>
#include <memory>

namespace frond::gui {
namespace {

// Returns the path of the best installed match for the fontconfig pattern `name`, or an empty path.
std::filesystem::path find_font(const char* name) {
  using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
  const Pattern pattern(FcNameParse(reinterpret_cast<const FcChar8*>(name)), FcPatternDestroy);
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result{};
  const Pattern match(FcFontMatch(nullptr, pattern.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  FcBool has_outlines = FcFalse;
  if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) return {};
  FcPatternGetBool(match.get(), FC_OUTLINE, 0, &has_outlines);
  return has_outlines == FcTrue ? reinterpret_cast<const char*>(file) : "";
}

std::vector<std::filesystem::path> find_fonts(std::initializer_list<const char*> names) {
  std::vector<std::filesystem::path> files;
  for (const char* name : names) {
    // ImGui aborts on a file that it cannot read.
    if (auto file = find_font(name); std::ifstream(file)) files.push_back(std::move(file));
  }
  return files;
}

}  // namespace

std::array<FontSpec, font_count> get_font_specs() {
  constexpr const char* regular = "Open Sans,Noto Sans,sans-serif";
  constexpr const char* semibold = "Open Sans,Noto Sans,sans-serif:semibold";
  constexpr const char* symbols = "DejaVu Sans,sans-serif";
  return {FontSpec{find_fonts({regular, symbols}), 18, -1, true},                       // body
          FontSpec{find_fonts({semibold}), 18, -1},                                     // bold
          FontSpec{find_fonts({regular}), 16, -1},                                      // small
          FontSpec{find_fonts({semibold}), 24},                                         // title
          FontSpec{find_fonts({"DejaVu Sans Mono,monospace", symbols}), 16, 1, true}};  // code
}

}  // namespace frond::gui
