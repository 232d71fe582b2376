# Parsing the standard library takes longer than compiling a typical module. So unity builds, which the scripts
# make, share precompiled headers; other builds check that each file includes what it uses.
# frond_add_precompiled_header(NAME HEADER...) adds the target NAME, with those headers and the common ones.
function(frond_add_precompiled_header name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <chrono> <cmath> <complex> <filesystem> <fstream> <functional> <future> <map> <memory> <numeric>
    <optional> <ranges> <set> <span> <sstream> <string> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

function(frond_use_precompiled_header target name)
  if(CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} REUSE_FROM ${name})
  endif()
endfunction()

# frond_declare_directory(DIRECTORY [USED...]) adds a row to the table that .ci/check-includes enforces. The files of
# DIRECTORY may include those of each USED directory, and whatever those may include. USED may also be a single header.
function(frond_declare_directory)
  string(JOIN " " row ${ARGN})
  file(APPEND ${PROJECT_BINARY_DIR}/modules.txt "${row}\n")
endfunction()

# frond_add_module(LAYER DIRECTORY [USES USED...] [LINKS LIBRARY...] [HEADERS LIBRARY...]) declares DIRECTORY, compiles
# its sources as a target of its own, and adds them to the library or program LAYER. HEADERS lists header-only
# libraries, which a program that links LAYER does not need.
function(frond_add_module layer directory)
  cmake_parse_arguments(PARSE_ARGV 2 module "" "" "USES;LINKS;HEADERS")
  frond_declare_directory(${directory} ${module_USES})

  string(REPLACE "/" "_" target frond_${directory})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${directory}/*.cpp)
  add_library(${target} OBJECT ${sources})
  target_link_libraries(${target} PRIVATE fmt::fmt ${module_LINKS} ${module_HEADERS})
  frond_use_precompiled_header(${target} frond_precompiled)
  target_sources(${layer} PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(${layer} PRIVATE ${module_LINKS})
endfunction()

file(WRITE ${PROJECT_BINARY_DIR}/modules.txt "")
frond_declare_directory(include/frond)
frond_declare_directory(examples include/frond)
frond_add_precompiled_header(frond_precompiled)
