set(FROND_CORPUS_DIRECTORY "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "The directory that holds corpus/, the third-party grammars; the tests that need it skip if it is absent")

add_library(frond_corpus STATIC corpus.cpp)
target_link_libraries(frond_corpus PRIVATE fmt::fmt GTest::gtest)
target_compile_definitions(frond_corpus
  PRIVATE FROND_CORPUS_DIRECTORY="${FROND_CORPUS_DIRECTORY}" FROND_CMAKE="${CMAKE_COMMAND}")

add_library(frond_language_test_support STATIC support.cpp)
target_link_libraries(frond_language_test_support PUBLIC frond_reference frond_corpus GTest::gtest)

frond_add_test_suite(language
  analysis/*.cpp expression/*.cpp fractint/*.cpp lsys/*.cpp printer/*.cpp reader/*.cpp source/*.cpp)
target_link_libraries(frond_language_tests PRIVATE frond_language_test_support)
set_tests_properties(language PROPERTIES TIMEOUT 300)

frond_add_test_suite(cpfg cpfg/*.cpp)
target_link_libraries(frond_cpfg_tests PRIVATE frond_language_test_support)
