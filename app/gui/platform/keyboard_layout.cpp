#include "app/gui/platform/keyboard_layout.hpp"

#include <X11/XKBlib.h>
#include <X11/keysym.h>

#include <array>
#include <string_view>

#include "language/source/source_span.hpp"

namespace frond::gui {
namespace {

struct KeyRow {
  unsigned first_keycode;  // the same under the evdev and xfree86 rules
  std::u32string_view characters;
};

constexpr std::array us_layout{KeyRow{10, U"1234567890-="}, KeyRow{24, U"qwertyuiop[]"},
                               KeyRow{38, U"asdfghjkl;'"}, KeyRow{52, U"zxcvbnm,./"}};

char32_t get_us_character(unsigned keycode) {
  for (const auto& [first_keycode, characters] : us_layout) {
    if (keycode >= first_keycode && keycode < first_keycode + characters.size())
      return characters[keycode - first_keycode];
  }
  return 0;
}

// In lower case; 0 unless the keysym is printable ASCII.
char32_t convert_to_ascii(KeySym keysym) {
  if (keysym >= XK_KP_Multiply && keysym <= XK_KP_9) keysym -= XK_KP_Space;
  return keysym > XK_space && keysym <= XK_asciitilde ? to_lower(static_cast<char32_t>(keysym)) : 0;
}

char32_t look_up_character(Display* display, unsigned keycode, unsigned state) {
  KeySym keysym = NoSymbol;
  unsigned consumed_modifiers = 0;
  XkbLookupKeySym(display, static_cast<KeyCode>(keycode), state, &consumed_modifiers, &keysym);
  return convert_to_ascii(keysym);
}

// A layout counts as Latin if any key of its home row types an ASCII letter.
bool is_latin_group(Display* display, unsigned group) {
  const KeyRow& row = us_layout[2];
  for (unsigned index = 0; index < row.characters.size(); ++index) {
    if (is_letter(look_up_character(display, row.first_keycode + index, XkbBuildCoreState(0U, group))))
      return true;
  }
  return false;
}

char32_t get_fallback_character(const XKeyEvent& event) {
  const char32_t us_character = get_us_character(event.keycode);
  if (us_character == 0) return 0;
  // AZERTY has its digits on the Shift level.
  if (is_latin_group(event.display, XkbGroupForCoreState(event.state)))
    return is_digit(us_character) && (event.state & ShiftMask) == 0 ? us_character : 0;
  for (unsigned group = 0; group < XkbNumKbdGroups; ++group) {
    if (is_latin_group(event.display, group))
      return look_up_character(event.display, event.keycode,
                               XkbBuildCoreState(event.state & ShiftMask, group));
  }
  return us_character;
}

}  // namespace

KeyCharacters get_key_characters(const XKeyEvent& event) {
  const unsigned state = event.state & ~unsigned{ControlMask | LockMask};
  return {look_up_character(event.display, event.keycode, state), get_fallback_character(event)};
}

}  // namespace frond::gui
