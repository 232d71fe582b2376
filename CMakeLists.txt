cmake_minimum_required(VERSION 3.25)
project(frond VERSION 0.1.0 DESCRIPTION "L-systems on the GPU" LANGUAGES CXX)

set(FROND_GUI AUTO CACHE STRING "Build frond-gui: ON, OFF, or AUTO if SFML 2 and Dear ImGui are found")
option(FROND_TESTS "Build the tests and benchmarks" OFF)
option(FROND_FUZZ "Build only the readers and their libFuzzer targets, with clang" OFF)
option(FROND_WERROR "Treat compiler warnings as errors" OFF)
set(FROND_SANITIZE "" CACHE STRING "Build with a sanitizer: address or thread")

if(FROND_FUZZ)
  set(FROND_SANITIZE address)
endif()
if(FROND_SANITIZE)
  include(cmake/sanitizers.cmake)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0) # so that which files meet does not change as files are added
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
                    $<$<BOOL:${FROND_WERROR}>:-Werror>)
# GCC 12 sees overlapping copies in any `"text" + std::string()`: its bug 105329.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()
# GCC takes every file of a unity build for a header.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  add_compile_options(-Wno-subobject-linkage)
endif()
# Lets rounding be one instruction, and a complex product four.
add_compile_options(-fno-math-errno $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
include(cmake/embed.cmake)
include(GNUInstallDirs)

find_package(fmt 9 REQUIRED)
add_compile_options($<$<BOOL:${FROND_FUZZ}>:-fsanitize=fuzzer-no-link>)
include(cmake/modules.cmake)

if(FROND_FUZZ)
  add_subdirectory(language)
  add_subdirectory(tests/fuzz)
  return()
endif()

if(FROND_GUI)
  include(cmake/gui_dependencies.cmake)
endif()
set(FROND_GUI_ENABLED ${FROND_GUI} CACHE INTERNAL "FROND_GUI after the search for its libraries; the scripts read this")

add_subdirectory(language)
add_subdirectory(kernels)
add_subdirectory(render)
add_subdirectory(library)
add_subdirectory(app)
add_subdirectory(packaging)

if(FROND_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT FROND_SANITIZE)
    add_subdirectory(bench)
  endif()
endif()
