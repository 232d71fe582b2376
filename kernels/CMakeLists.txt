find_package(OpenCL REQUIRED)

add_library(frond_kernels STATIC)
target_link_libraries(frond_kernels PUBLIC frond_language)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS *.cl *.h)
frond_embed(frond_kernels kernels/runtime/programs.hpp get_kernel_files
  ${kernel_sources} ${PROJECT_SOURCE_DIR}/language/expression/operations.h)

frond_add_module(frond_kernels kernels/runtime USES language/source language/grammar/symbol.hpp LINKS OpenCL::OpenCL)
target_compile_definitions(frond_kernels_runtime PRIVATE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
frond_add_module(frond_kernels kernels/primitives USES kernels/runtime)
frond_add_module(frond_kernels kernels/geometry USES kernels/primitives)
frond_add_module(frond_kernels kernels/roles USES kernels/primitives language/analysis)
frond_add_module(frond_kernels kernels/derive/selection USES kernels/roles)
frond_add_module(frond_kernels kernels/derive USES kernels/derive/selection)
# The host must round each operation as the kernels do.
target_compile_options(frond_kernels_derive PRIVATE -ffp-contract=off)
frond_add_module(frond_kernels kernels/turtle USES kernels/geometry kernels/roles)
frond_add_module(frond_kernels kernels/instancing USES kernels/derive kernels/turtle LINKS ${QD_LIBRARY})
frond_add_module(frond_kernels kernels/scene USES kernels/instancing)
