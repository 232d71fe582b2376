# The libraries are static, so a program that links them needs all that they use.
include(CMakeFindDependencyMacro)
foreach(dependency IN ITEMS EXPAT fmt Iconv OpenCL PNG Threads ZLIB)
  find_dependency(${dependency})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/frond-targets.cmake)
