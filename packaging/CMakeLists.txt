include(programs.cmake)
include(library.cmake)
include(debian.cmake)
