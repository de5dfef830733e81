add_unit(units .)
add_library(ibsh_shell STATIC ${units})
target_link_libraries(ibsh_shell PUBLIC ibsh_tcl PkgConfig::tcl PRIVATE PkgConfig::readline Threads::Threads)

add_executable(ibsh main.cpp)
add_executable(ibis ibis_main.cpp)
foreach(program ibsh ibis)
  target_link_libraries(${program} PRIVATE ibsh_shell ibsh_tcl)
  target_link_options(${program} PRIVATE LINKER:--export-dynamic-symbol=ibsh_process_session LINKER:--as-needed)
endforeach()
set_target_properties(ibsh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_target_properties(ibis PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/ibsh)

install(TARGETS ibsh DESTINATION ${CMAKE_INSTALL_BINDIR})
install(TARGETS ibis DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ibsh)

foreach(tool ibdiagnet ibdiagpath)
  configure_file(launcher.sh ${PROJECT_BINARY_DIR}/libexec/ibsh/${tool} COPYONLY)
  install(PROGRAMS launcher.sh DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ibsh RENAME ${tool})
endforeach()

# The man page and bash's completion, from the declarations that `help` reads.
add_unit(manual_units manual)
add_executable(write_manual manual/main.cpp ${manual_units})
target_link_libraries(write_manual PRIVATE ibsh_shell)
add_custom_command(OUTPUT ibsh.1 ibsh.bash COMMAND write_manual DEPENDS write_manual)
add_custom_target(manual ALL DEPENDS ibsh.1 ibsh.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ibsh.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ibsh.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ibsh)
