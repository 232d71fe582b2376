find_package(OpenCL REQUIRED)

add_library(frond_shim MODULE mock_platform.cpp shim.cpp)
target_link_libraries(frond_shim PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(frond_shim PRIVATE CL_TARGET_OPENCL_VERSION=120)
# Programs with no sanitizer, such as `timeout`, load it too.
target_compile_options(frond_shim PRIVATE -fno-sanitize=all)
target_link_options(frond_shim PRIVATE -fno-sanitize=all)

add_library(frond_shim_user INTERFACE)
target_compile_definitions(frond_shim_user INTERFACE FROND_SHIM="$<TARGET_FILE:frond_shim>")
add_dependencies(frond_shim_user frond_shim)

frond_add_test_program(fault *_test.cpp)
target_link_libraries(frond_fault_tests PRIVATE frond_shim_user)
add_test(NAME faults COMMAND frond_fault_tests --gtest_filter=-*Limits*:*SmallDevice*)
add_test(NAME small_devices COMMAND frond_fault_tests --gtest_filter=*SmallDevice*)
# A sanitizer reserves far more address space than the cap allows.
if(NOT FROND_SANITIZE)
  add_test(NAME limits COMMAND frond_fault_tests --gtest_filter=*Limits*)
endif()
