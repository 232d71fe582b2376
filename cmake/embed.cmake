# frond_embed(TARGET HEADER FUNCTION FILE...) compiles the files into TARGET. It defines
# frond::FUNCTION(), which HEADER declares, to return a map from each file's name to its bytes.
function(frond_embed target header function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(files ${ARGN})
  list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DHEADER=${header} -DFUNCTION=${function}
            "-DFILES=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  # Were the generated file TARGET's own, none of TARGET would compile until its libraries were linked.
  set(objects frond_${function})
  add_library(${objects} OBJECT ${output})
  set_target_properties(${objects} PROPERTIES UNITY_BUILD OFF)
  target_compile_definitions(${objects} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  target_include_directories(${objects} SYSTEM PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  target_compile_options(${objects} PRIVATE -Wno-overlength-strings)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(path IN LISTS FILES)
    cmake_path(GET path FILENAME name)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "      {\"${name}\", \"${bytes}\"sv},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"${HEADER}\"

const std::map<std::string_view, std::string_view>& frond::${FUNCTION}() {
  using namespace std::string_view_literals;
  static const std::map<std::string_view, std::string_view> files{
${entries}  };
  return files;
}
")
endif()
