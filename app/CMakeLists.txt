find_package(cxxopts REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The regular expressions of cxxopts take longer to construct than `frond check` takes to run.
add_compile_definitions(CXXOPTS_NO_REGEX FROND_VERSION="${PROJECT_VERSION}")

add_library(frond_common STATIC)
target_link_libraries(frond_common PUBLIC frond_library)
frond_add_module(frond_common app/common USES include/frond LINKS Threads::Threads HEADERS cxxopts::cxxopts)

add_executable(frond)
target_link_libraries(frond PRIVATE frond_common)
frond_add_module(frond app/cli USES app/common HEADERS cxxopts::cxxopts nlohmann_json::nlohmann_json)

if(FROND_GUI)
  add_subdirectory(gui)
endif()
