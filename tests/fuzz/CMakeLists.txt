foreach(reader IN ITEMS cpfg fractint lsys)
  if(FROND_FUZZ)
    add_executable(frond_fuzz_${reader} ${reader}.cpp)
    target_link_options(frond_fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    # Never built, but clang-tidy needs to know how it would be.
    add_library(frond_fuzz_${reader} OBJECT EXCLUDE_FROM_ALL ${reader}.cpp)
  endif()
  target_link_libraries(frond_fuzz_${reader} PRIVATE frond_fuzz_support)
endforeach()

add_library(frond_fuzz_support STATIC EXCLUDE_FROM_ALL harness.cpp)
target_link_libraries(frond_fuzz_support PUBLIC frond_language)
