include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/frond)

add_library(frond_engine INTERFACE)
set_target_properties(frond_engine PROPERTIES EXPORT_NAME frond)
target_link_libraries(frond_engine INTERFACE frond_library)
target_compile_features(frond_engine INTERFACE cxx_std_20)
# The second directory of each pair is for `#include <frond.hpp>`.
target_include_directories(frond_engine INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/frond>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/frond>)

install(TARGETS frond_engine frond_library frond_render frond_kernels frond_language EXPORT frond-targets)
install(EXPORT frond-targets NAMESPACE frond:: DESTINATION ${config})
install(DIRECTORY ../include/frond TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)

write_basic_package_version_file(frond-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES frond-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/frond-config-version.cmake DESTINATION ${config})
