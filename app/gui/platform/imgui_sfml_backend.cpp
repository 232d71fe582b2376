#include "app/gui/platform/imgui_sfml_backend.hpp"

#include <imgui_internal.h>

#include <SFML/Graphics/Texture.hpp>
#include <SFML/Window/Window.hpp>
#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "frond/model.hpp"
#include "language/source/source_span.hpp"

#if __has_include(<backends/imgui_impl_opengl2.h>)
#include <backends/imgui_impl_opengl2.h>
#else
#include <imgui_impl_opengl2.h>
#endif
#if __has_include(<imgui_freetype.h>) && IMGUI_VERSION_NUM < 19200
#include <imgui_freetype.h>
#define FROND_USE_FREETYPE_HINTING
#endif

namespace frond::gui {
namespace {

constexpr auto key_map = std::to_array<std::pair<ImGuiKey, Keys::Key>>({
    {ImGuiKey_Tab, Keys::Tab},
    {ImGuiKey_LeftArrow, Keys::Left},
    {ImGuiKey_RightArrow, Keys::Right},
    {ImGuiKey_UpArrow, Keys::Up},
    {ImGuiKey_DownArrow, Keys::Down},
    {ImGuiKey_Home, Keys::Home},
    {ImGuiKey_End, Keys::End},
    {ImGuiKey_Insert, Keys::Insert},
    {ImGuiKey_Delete, Keys::Delete},
    {ImGuiKey_Backspace, Keys::Backspace},
    {ImGuiKey_Enter, Keys::Enter},
    {ImGuiKey_Escape, Keys::Escape},
    {ImGuiKey_A, Keys::A},
    {ImGuiKey_C, Keys::C},
    {ImGuiKey_V, Keys::V},
    {ImGuiKey_X, Keys::X},
    {ImGuiKey_Y, Keys::Y},
    {ImGuiKey_Z, Keys::Z},
});

#if IMGUI_VERSION_NUM >= 18700
void initialise_input() { ImGui::GetIO().ConfigInputTrickleEventQueue = false; }
void send_mouse_position(ImVec2 position) { ImGui::GetIO().AddMousePosEvent(position.x, position.y); }
void send_mouse_button(int button, bool is_down) { ImGui::GetIO().AddMouseButtonEvent(button, is_down); }
void send_mouse_wheel(float notches) { ImGui::GetIO().AddMouseWheelEvent(0, notches); }
void send_key_states(std::span<const bool> is_down, bool control, bool shift) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, control);
  io.AddKeyEvent(ImGuiMod_Shift, shift);
  for (const auto& [imgui_key, sfml_key] : key_map)
    io.AddKeyEvent(imgui_key, is_down[static_cast<std::size_t>(sfml_key)]);
}
#else
void initialise_input() {
  for (const auto& [imgui_key, sfml_key] : key_map) ImGui::GetIO().KeyMap[imgui_key] = sfml_key;
}
void send_mouse_position(ImVec2 position) { ImGui::GetIO().MousePos = position; }
void send_mouse_button(int button, bool is_down) { ImGui::GetIO().MouseDown[button] = is_down; }
void send_mouse_wheel(float notches) { ImGui::GetIO().MouseWheel += notches; }
void send_key_states(std::span<const bool> is_down, bool control, bool shift) {
  ImGuiIO& io = ImGui::GetIO();
  std::ranges::copy(is_down, std::begin(io.KeysDown));
  io.KeyCtrl = control;
  io.KeyShift = shift;
}
#endif

X11Connection& get_x11_connection() { return *static_cast<X11Connection*>(ImGui::GetIO().UserData); }

template <class Context>
const char* get_clipboard_text(Context* /*unused*/) try {
  static std::string text;  // ImGui reads it after the call
  text = ImGuiSfmlBackend::read_clipboard();
  return text.c_str();
} catch (const std::runtime_error&) {
  return "";  // exceptions must not propagate through ImGui
}

template <class Context>
void set_clipboard_text(Context* /*unused*/, const char* text) {
  ImGuiSfmlBackend::write_clipboard(text);
}

void install_clipboard_callbacks() {
#if IMGUI_VERSION_NUM >= 19110
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get_clipboard_text;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set_clipboard_text;
#else
  ImGui::GetIO().GetClipboardTextFn = get_clipboard_text;
  ImGui::GetIO().SetClipboardTextFn = set_clipboard_text;
#endif
}

ImFont* add_font(const FontSpec& spec, float size_pixels) {
  // Latin, Greek, Cyrillic and punctuation; symbol_ranges adds arrows, mathematical operators, dingbat
  // arrows, long arrows and U+FFFD. Static, since ImGui keeps the pointers.
  static constexpr std::array<ImWchar, 7> letter_ranges{0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2033, 0};
  static constexpr std::array<ImWchar, 17> symbol_ranges{0x20,   0x2ff,  0x370,  0x4ff,  0x2010, 0x209f,
                                                         0x2190, 0x22ff, 0x25a0, 0x25ff, 0x2794, 0x27a1,
                                                         0x27f5, 0x27ff, 0xfffd, 0xfffd, 0};
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = size_pixels;
  config.GlyphOffset.y = std::round(spec.baseline_offset * size_pixels / spec.size_pixels);
  config.PixelSnapH = true;
  if (spec.files.empty()) return atlas.AddFontDefault(&config);
  ImFont* font = nullptr;
  for (const std::filesystem::path& file : spec.files) {
    font = atlas.AddFontFromFileTTF(file.c_str(), size_pixels, &config,
                                    spec.has_symbols ? symbol_ranges.data() : letter_ranges.data());
    config.MergeMode = true;
  }
  return font;
}

// SFML identifies a key by the first layout's unshifted level, and reports many keys as Unknown.
void apply_keyboard_layout(Keystroke& keystroke, KeyCharacters characters) {
  keystroke.character = characters.typed;
  keystroke.fallback_character = characters.fallback;
  const char32_t letter = is_lower(characters.typed) ? characters.typed : characters.fallback;
  if (is_lower(letter)) {
    keystroke.key = static_cast<Keys::Key>(Keys::A + static_cast<int>(letter - U'a'));
  } else if (keystroke.key >= Keys::A && keystroke.key <= Keys::Z) {
    keystroke.key = Keys::Unknown;
  }
}

bool is_coalescable(sf::Event::EventType type) {
  return type == sf::Event::MouseMoved || type == sf::Event::MouseWheelScrolled || type == sf::Event::Resized;
}

ImVec2 to_imgui_position(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

template <class T>
std::size_t hash_vector(const ImVector<T>& values) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.Data), static_cast<std::size_t>(values.size_in_bytes())});
}

}  // namespace

ImGuiSfmlBackend::ImGuiSfmlBackend(sf::Window& window, X11Connection& x11_connection)
    : window_(window), x11_connection_(x11_connection) {
  ImGui::CreateContext();
  ImGui::GetIO().UserData = &x11_connection;  // for the clipboard callbacks
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // an idle window renders no frames
  initialise_input();
  install_clipboard_callbacks();
  ImGui_ImplOpenGL2_Init();
}

ImGuiSfmlBackend::~ImGuiSfmlBackend() {
  ImGui_ImplOpenGL2_Shutdown();
  ImGui::DestroyContext();
  // SFML sets the cursor again when it closes a window, so close it before cursors_ is destroyed.
  window_.close();
}

void ImGuiSfmlBackend::load_fonts(float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
#if IMGUI_VERSION_NUM < 19200
  // These versions rasterise a font at one size only.
  ImGui_ImplOpenGL2_DestroyFontsTexture();
  atlas.Clear();
#endif
#ifdef FROND_USE_FREETYPE_HINTING
  atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
  const bool is_empty = atlas.Fonts.empty();
  const std::array specs = get_font_specs();
  for (std::size_t font_index = 0; font_index < font_count; ++font_index) {
    font_sizes_[font_index] = std::round(specs[font_index].size_pixels * scale);
    if (is_empty) fonts_[font_index] = add_font(specs[font_index], font_sizes_[font_index]);
  }
}

void ImGuiSfmlBackend::push_font(FontRole role) const {
  const auto index = static_cast<std::size_t>(role);
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(fonts_[index], font_sizes_[index]);
#else
  ImGui::PushFont(fonts_[index]);
#endif
}

void ImGuiSfmlBackend::begin_child(const char* name, ImVec2 size, ImGuiWindowFlags flags) {
  // The third argument is a bool in older ImGui versions, and a set of flags in newer ones.
  ImGui::BeginChild(name, size, {}, flags);
}

ImTextureID ImGuiSfmlBackend::get_texture_id(const sf::Texture& texture) {
  // ImTextureID is a pointer in older ImGui versions, and an integer in newer ones.
  return std::bit_cast<ImTextureID>(std::uint64_t{texture.getNativeHandle()});
}

std::string ImGuiSfmlBackend::read_clipboard() {
  return get_x11_connection().read_clipboard(max_grammar_bytes + 1);
}

void ImGuiSfmlBackend::write_clipboard(const std::string& text) {
  get_x11_connection().write_clipboard(text);
}

PointerState ImGuiSfmlBackend::get_pointer_state() {
  const ImGuiIO& io = ImGui::GetIO();
  return {io.MousePos, io.MouseDelta, io.MouseWheel, io.MouseClickedCount[ImGuiMouseButton_Left],
          io.KeyShift};
}

// io.WantTextInput stays set for one frame after a text input is deactivated, which would drop that frame's
// keystroke.
bool ImGuiSfmlBackend::is_text_input_active() {
  return ImGui::GetActiveID() != 0 && ImGui::GetInputTextState(ImGui::GetActiveID()) != nullptr;
}

void ImGuiSfmlBackend::deactivate_text_input() {
  if (is_text_input_active()) ImGui::ClearActiveID();
}

void ImGuiSfmlBackend::close_popups() { ImGui::ClosePopupToLevel(0, true); }

bool ImGuiSfmlBackend::has_events() {
  if (sf::Event event{}; !next_event_ && window_.pollEvent(event)) next_event_ = event;
  if (!next_event_) x11_connection_.drop_stale_control_keys();
  return next_event_.has_value();
}

void ImGuiSfmlBackend::handle_key_event(const sf::Event::KeyEvent& key, bool is_down) {
  // An event holds the modifier state from before it. That state is correct even if the modifier was pressed
  // in another window.
  is_control_down_ = key.code == Keys::LControl || key.code == Keys::RControl ? is_down : key.control;
  is_shift_down_ = key.code == Keys::LShift || key.code == Keys::RShift ? is_down : key.shift;
  const auto set_down = [this](Keys::Key code, bool value) {
    if (code != Keys::Unknown) key_states_.at(static_cast<std::size_t>(code)) = value;
  };
  set_down(std::exchange(remapped_key_, Keys::Unknown), false);
  Keystroke keystroke{key.code, key.control, key.shift};
  if (is_down && key.control) {
    if (const auto characters = x11_connection_.pop_control_key())
      apply_keyboard_layout(keystroke, *characters);
    if (keystroke.key != key.code) remapped_key_ = keystroke.key;
  }
  set_down(keystroke.key, is_down);
  if (is_down && (keystroke.key != Keys::Unknown || keystroke.control)) keystroke_ = keystroke;
}

void ImGuiSfmlBackend::handle_event(const sf::Event& event) {
  switch (event.type) {
    case sf::Event::MouseMoved:
      send_mouse_position(to_imgui_position(event.mouseMove.x, event.mouseMove.y));
      break;
    case sf::Event::MouseButtonPressed:
    case sf::Event::MouseButtonReleased:
      send_mouse_position(to_imgui_position(event.mouseButton.x, event.mouseButton.y));
      send_mouse_button(event.mouseButton.button, event.type == sf::Event::MouseButtonPressed);
      break;
    case sf::Event::MouseWheelScrolled:
      send_mouse_position(to_imgui_position(event.mouseWheelScroll.x, event.mouseWheelScroll.y));
      if (event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel)
        send_mouse_wheel(event.mouseWheelScroll.delta);
      break;
    case sf::Event::MouseLeft:
      if (!ImGui::IsAnyMouseDown()) send_mouse_position({-FLT_MAX, -FLT_MAX});
      break;
    case sf::Event::KeyPressed:
    case sf::Event::KeyReleased:
      handle_key_event(event.key, event.type == sf::Event::KeyPressed);
      break;
    case sf::Event::TextEntered:
      // Backspace, Delete and shortcuts also arrive as text.
      if (event.text.unicode < U' ' || event.text.unicode == U'\x7f' || is_control_down_) break;
      ImGui::GetIO().AddInputCharacter(event.text.unicode);
      keystroke_ = {.character = event.text.unicode};
      break;
    case sf::Event::LostFocus:
      key_states_.fill(false);  // the release events will go to another window
      is_control_down_ = is_shift_down_ = false;
      break;
    case sf::Event::Closed:
      is_close_requested_ = true;
      break;
    default:
      break;
  }
  send_key_states(key_states_, is_control_down_, is_shift_down_);
}

void ImGuiSfmlBackend::begin_frame(float delta_seconds) {
  keystroke_.reset();
  is_close_requested_ = false;
  for (std::optional<sf::Event::EventType> batch_type; has_events(); next_event_.reset()) {
    if (batch_type && (next_event_->type != *batch_type || !is_coalescable(*batch_type))) break;
    batch_type = next_event_->type;
    handle_event(*next_event_);
  }
  ImGuiIO& io = ImGui::GetIO();
  const sf::Vector2f size(window_.getSize());
  io.DisplaySize = {size.x, size.y};
  io.DeltaTime = std::max(delta_seconds, 1e-5F);
  ImGui_ImplOpenGL2_NewFrame();
  ImGui::NewFrame();
  push_font(FontRole::body);
}

std::size_t ImGuiSfmlBackend::end_frame() {
  ImGui::PopFont();
  ImGui::Render();
  update_cursor();
  const ImDrawData& data = *ImGui::GetDrawData();
  std::size_t hash = 0;
  for (int list_index = 0; list_index < data.CmdListsCount; ++list_index)
    hash = hash * 31 + hash_vector(data.CmdLists[list_index]->VtxBuffer);
  return hash;
}

void ImGuiSfmlBackend::render_draw_data() { ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData()); }

void ImGuiSfmlBackend::update_cursor() {
  static const std::map<ImGuiMouseCursor, sf::Cursor::Type> cursor_types{
      {ImGuiMouseCursor_TextInput, sf::Cursor::Text},
      {ImGuiMouseCursor_Hand, sf::Cursor::Hand},
      {ImGuiMouseCursor_ResizeEW, sf::Cursor::SizeHorizontal},
      {ImGuiMouseCursor_ResizeNS, sf::Cursor::SizeVertical}};
  if (std::exchange(cursor_, ImGui::GetMouseCursor()) == ImGui::GetMouseCursor()) return;
  const auto type = cursor_types.find(cursor_);
  const auto [entry, is_inserted] = cursors_.try_emplace(cursor_);
  if (is_inserted &&
      !entry->second.loadFromSystem(type == cursor_types.end() ? sf::Cursor::Arrow : type->second)) {
    cursors_.erase(entry);
  } else {
    window_.setMouseCursor(entry->second);
  }
}

}  // namespace frond::gui
