# The window's state and behaviour, with no window library, so that it can be tested without a display.
add_library(frond_gui_state STATIC)
target_link_libraries(frond_gui_state PUBLIC frond_common)
frond_embed(frond_gui_state app/gui/workspace/palettes.hpp get_palette_files ${PROJECT_SOURCE_DIR}/assets/palettes.txt)

frond_add_module(frond_gui_state app/gui/jobs USES app/common LINKS Threads::Threads)
frond_add_module(frond_gui_state app/gui/document USES app/gui/jobs HEADERS nlohmann_json::nlohmann_json)
frond_add_module(frond_gui_state app/gui/viewport USES app/gui/jobs)
frond_add_module(frond_gui_state app/gui/workspace USES app/gui/document app/gui/viewport)

add_executable(frond-gui)
target_link_libraries(frond-gui PRIVATE frond_gui_state)
file(GLOB thumbnails CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/gallery/*.png)
frond_embed(frond-gui app/gui/platform/assets.hpp get_asset_files ${PROJECT_SOURCE_DIR}/assets/icon.png ${thumbnails})

add_library(frond_toolkit INTERFACE)
target_include_directories(frond_toolkit SYSTEM INTERFACE ${IMGUI_INCLUDE_DIR})
target_link_libraries(frond_toolkit INTERFACE sfml-graphics ${IMGUI_LIBRARY} Freetype::Freetype)
# A static Dear ImGui, such as Debian's, leaves stb to the program.
if(IMGUI_LIBRARY MATCHES "\\.a$")
  target_link_libraries(frond_toolkit INTERFACE stb)
endif()

frond_add_module(frond-gui app/gui/platform USES app/gui/document
                 LINKS frond_toolkit Fontconfig::Fontconfig OpenGL::GL X11::X11)
set_source_files_properties(platform/clipboard.cpp platform/x11_connection.cpp platform/keyboard_layout.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # Xlib's macros must not reach other files
frond_add_module(frond-gui app/gui/widgets USES app/gui/platform LINKS frond_toolkit)
frond_add_module(frond-gui app/gui/panels USES app/gui/widgets app/gui/workspace LINKS frond_toolkit)
frond_add_module(frond-gui app/gui USES app/gui/panels LINKS frond_toolkit HEADERS cxxopts::cxxopts nlohmann_json::nlohmann_json)
