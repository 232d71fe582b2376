find_package(Iconv REQUIRED)
find_library(QD_LIBRARY qd REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

add_library(frond_language STATIC)
target_link_libraries(frond_language PUBLIC fmt::fmt)

frond_add_module(frond_language language/source USES include/frond LINKS Iconv::Iconv)
frond_add_module(frond_language language/expression USES language/source)
frond_add_module(frond_language language/grammar USES language/expression LINKS ${QD_LIBRARY})
frond_add_module(frond_language language/analysis USES language/grammar LINKS ${GMP_LIBRARY})

frond_add_module(frond_language language/lsys/syntax USES language/grammar)
frond_add_module(frond_language language/lsys/text USES language/lsys/syntax)
frond_add_module(frond_language language/lsys/parser USES language/lsys/text language/analysis)
frond_add_module(frond_language language/lsys/checks USES language/lsys/parser)
frond_add_module(frond_language language/lsys/heuristics USES language/lsys/parser)
frond_add_module(frond_language language/lsys USES language/lsys/checks language/lsys/heuristics)

frond_add_module(frond_language language/cpfg/preprocessor USES language/grammar)
frond_add_module(frond_language language/cpfg/parser USES language/cpfg/preprocessor)
frond_add_module(frond_language language/cpfg/lowering USES language/cpfg/parser language/analysis)
frond_add_module(frond_language language/cpfg USES language/cpfg/lowering)

frond_add_module(frond_language language/fractint USES language/grammar)

frond_add_module(frond_language language/reader USES language/lsys language/cpfg language/fractint)
# The printer reads its output back, to select a style that is unambiguous.
frond_add_module(frond_language language/printer USES language/reader)
