set(support_library frond_test_base)
frond_add_test_program(install *.cpp)
target_compile_definitions(frond_install_tests PRIVATE
  FROND_VERSION="${PROJECT_VERSION}" FROND_COMPILER="${CMAKE_CXX_COMPILER}")

if(FROND_GUI)
  set(display xvfb-run --auto-servernum "--server-args=-screen 0 1400x1000x24 -noreset")
  add_test(NAME install COMMAND ${display} $<TARGET_FILE:frond_install_tests>)
endif()

# Never built here, but clang-tidy needs to know how it would be.
add_library(frond_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/grow.cpp)
target_link_libraries(frond_example PRIVATE frond_engine)
