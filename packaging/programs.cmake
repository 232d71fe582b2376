set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
set(programs frond)
set(data ${CMAKE_INSTALL_DATADIR})

if(FROND_GUI)
  list(APPEND programs frond-gui)
  install(FILES frond.desktop DESTINATION ${data}/applications)
  install(FILES frond.xml DESTINATION ${data}/mime/packages)
  install(FILES ../assets/icon.svg DESTINATION ${data}/icons/hicolor/scalable/apps RENAME frond.svg)
  install(FILES ../assets/icon.png DESTINATION ${data}/icons/hicolor/64x64/apps RENAME frond.png)
endif()

foreach(program IN LISTS programs)
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual $<TARGET_FILE:${program}> ${CMAKE_CURRENT_SOURCE_DIR}/${program}.1.in ${page}
    DEPENDS ${program} ${program}.1.in manual
    VERBATIM)
  add_custom_target(${program}_manual ALL DEPENDS ${page})
  install(TARGETS ${program})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME ${program})
endforeach()

# Debian's zsh looks in site-functions only under /usr/local.
install(FILES completion.zsh RENAME _frond DESTINATION ${data}/zsh/vendor-completions)
install(FILES completion.zsh RENAME _frond DESTINATION ${data}/zsh/site-functions)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ../assets ../docs ../grammars TYPE DOC)
