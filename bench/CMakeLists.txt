add_executable(serial_plain serial_plain.cpp)
target_link_libraries(serial_plain PRIVATE frond_language)
target_compile_options(serial_plain PRIVATE -O3 -march=native)

add_executable(serial_reference serial_reference.cpp)
target_link_libraries(serial_reference PRIVATE frond_reference)

find_package(nlohmann_json REQUIRED)
add_executable(frond_probe probe/main.cpp probe/memory.cpp probe/tasks.cpp probe/zoom.cpp)
target_link_libraries(frond_probe PRIVATE frond_common nlohmann_json::nlohmann_json)
target_link_options(frond_probe PRIVATE LINKER:--wrap=clCreateBuffer)
target_compile_definitions(frond_probe PRIVATE CL_TARGET_OPENCL_VERSION=120)

if(FROND_GUI)
  add_executable(window_bench window.cpp)
  target_link_libraries(window_bench PRIVATE frond_window_driver frond_common nlohmann_json::nlohmann_json)
endif()
