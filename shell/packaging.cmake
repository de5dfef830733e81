set(IBSH_BUNDLE "" CACHE PATH "A conda environment whose libraries and Tcl go into the packages")

install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ibsh developers")
set(CPACK_PACKAGE_DESCRIPTION "It checks a fabric, finds the link that failed a job, verifies routes, flashes switch
firmware, and runs the scripts of OFED's ibis.
The program links GNU readline, which is under the GPL.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ibutils, mstflint, nlohmann-json3-dev")

if(IBSH_BUNDLE)
  set(private lib/ibsh)
  foreach(program ibsh:.. ibis:../..)
    string(REPLACE : ";" program ${program})
    list(POP_FRONT program name to_prefix)
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/package/bundled.cpp)
    target_compile_definitions(${name} PRIVATE IBSH_PRIVATE_FOLDER="${to_prefix}/${private}")
  endforeach()
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_CURRENT_LIST_DIR}/package/bundle\"
    \"${IBSH_BUNDLE}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" ${private} ${CMAKE_INSTALL_DOCDIR})")

  set(CPACK_GENERATOR TGZ DEB RPM)
  set(CPACK_PACKAGE_FILE_NAME ibsh-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28), libibumad3")
  set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
  set(CPACK_RPM_PACKAGE_AUTOREQPROV OFF)
  set(CPACK_RPM_PACKAGE_REQUIRES "glibc >= 2.28, libibumad")
  set(CPACK_RPM_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
  # RHEL 8 cannot unpack every newer kind, and its own packages own these folders.
  set(CPACK_RPM_COMPRESSION_TYPE xz)
  set(CPACK_RPM_SPEC_MORE_DEFINE "%define _build_id_links none\n%define __os_install_post %{nil}")
  set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /usr/libexec /usr/share/man /usr/share/man/man1 /usr/lib/cmake
    /usr/share/bash-completion /usr/share/bash-completion/completions /usr/lib/systemd /usr/lib/systemd/system)
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS tcl8.6)
endif()
include(CPack)

# Built here too, so that the compiler's warnings and the linter reach it.
if(BUILD_TESTING)
  add_library(bundled OBJECT ${CMAKE_CURRENT_LIST_DIR}/package/bundled.cpp)
  target_compile_definitions(bundled PRIVATE IBSH_PRIVATE_FOLDER="..")
  target_link_libraries(bundled PRIVATE ibsh_options)
endif()
