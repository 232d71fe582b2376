find_package(X11 REQUIRED)
find_library(XDO_LIBRARY xdo REQUIRED)

set(support_library frond_test_base)
add_library(frond_expected_images STATIC expected_images.cpp)
target_link_libraries(frond_expected_images PUBLIC frond_test_base)

frond_add_test_suite(gui_state
  cache_test.cpp controls_test.cpp document_controller_test.cpp line_editing_test.cpp text_editing_test.cpp
  user_directories_test.cpp worker_test.cpp workspace_test.cpp)
target_link_libraries(frond_gui_state_tests PRIVATE frond_gui_state frond_expected_images)

# The benchmark drives the window too.
add_library(frond_window_driver STATIC window_driver.cpp x_window.cpp)
target_link_libraries(frond_window_driver
  PUBLIC frond_test_base PRIVATE nlohmann_json::nlohmann_json X11::X11 ${XDO_LIBRARY})
target_compile_definitions(frond_window_driver PUBLIC FROND_GUI_PROGRAM="$<TARGET_FILE:frond-gui>")
add_dependencies(frond_window_driver frond-gui)

add_executable(frond_window_tests input_test.cpp window_test.cpp)
target_link_libraries(frond_window_tests PRIVATE frond_window_driver frond_expected_images frond_shim_user)
# Without -noreset the server restarts after its last client, and refuses the next one meanwhile.
add_test(NAME gui COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1400x1000x24 -noreset"
                          $<TARGET_FILE:frond_window_tests>)
set_tests_properties(gui gui_state PROPERTIES TIMEOUT 900)
# Mesa leaks and is unloaded before the check, so no suppression can name it. gui_state is still checked for leaks.
set_tests_properties(gui PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
