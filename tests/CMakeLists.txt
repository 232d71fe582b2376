find_package(assimp REQUIRED)
find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
add_library(frond_reference STATIC ${reference_sources})
target_link_libraries(frond_reference PUBLIC frond_language)

# All that the tests of the window need, so that the ThreadSanitizer build compiles no other support code.
file(GLOB base_sources support/image_comparison.cpp support/process.cpp)
add_library(frond_test_base STATIC ${base_sources})
target_link_libraries(frond_test_base
  PUBLIC frond_common GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json PNG::PNG)
target_compile_definitions(frond_test_base
  PUBLIC FROND_PROGRAM_DIRECTORY="$<TARGET_FILE_DIR:frond>" FROND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(frond_test_base PRIVATE -O1)

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
list(REMOVE_ITEM support_sources ${base_sources})
add_library(frond_test_support STATIC ${support_sources})
target_link_libraries(frond_test_support PUBLIC frond_reference frond_test_base)
target_compile_options(frond_test_support PRIVATE -O1)

# Only those libraries compare whole words and images. The tests compile much faster unoptimised.
add_compile_options(-O0)
frond_add_precompiled_header(frond_precompiled_tests <gmock/gmock.h> <nlohmann/json.hpp>)
target_link_libraries(frond_precompiled_tests PRIVATE GTest::gmock nlohmann_json::nlohmann_json)

# frond_add_test_program(NAME GLOB...) builds frond_NAME_tests from the matching sources. It links
# ${support_library}, which a subdirectory may change.
set(support_library frond_test_support)
function(frond_add_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(frond_${name}_tests ${sources})
  target_link_libraries(frond_${name}_tests PRIVATE ${support_library})
  frond_use_precompiled_header(frond_${name}_tests frond_precompiled_tests)
  add_dependencies(frond_${name}_tests frond)
endfunction()

# The same, with a CTest suite NAME that runs the whole program.
function(frond_add_test_suite name)
  frond_add_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND frond_${name}_tests)
endfunction()

add_subdirectory(language)
frond_add_test_suite(primitives kernels/runtime/*.cpp kernels/primitives/*.cpp)
frond_add_test_suite(derive kernels/derive/*.cpp)
frond_add_test_suite(turtle kernels/turtle/*.cpp kernels/instancing/*.cpp)
frond_add_test_suite(render render/*/*.cpp)
# render/view/orbit_test.cpp records buffer sizes.
target_link_options(frond_render_tests PRIVATE LINKER:--wrap=clCreateBuffer)
set_property(SOURCE render/view/orbit_test.cpp PROPERTY COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=120)
frond_add_test_suite(library library/*/*.cpp)
target_link_libraries(frond_library_tests PRIVATE assimp::assimp frond_corpus)
frond_add_test_suite(cli app/cli/*.cpp ${PROJECT_SOURCE_DIR}/app/cli/progress_bar.cpp)
if(FROND_GUI)
  add_subdirectory(app/gui)
endif()

add_executable(frond_random_grammars kernels/random_grammars_main.cpp)
target_link_libraries(frond_random_grammars PRIVATE frond_test_support)
add_test(NAME random_grammars COMMAND frond_random_grammars 300)

add_subdirectory(faults)
add_subdirectory(fuzz)

if(NOT FROND_SANITIZE)
  # Oclgrind checks the kernels, which are the same in every build. A sanitizer only slows its simulator.
  frond_add_test_program(race races/*.cpp)
  add_test(NAME races COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/races/oclgrind.sh $<TARGET_FILE:frond_race_tests>)
  set_tests_properties(races PROPERTIES SKIP_RETURN_CODE 77)

  # These test the product as it is shipped.
  add_subdirectory(install)
endif()
