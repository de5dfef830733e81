install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ibsh developers")
set(CPACK_PACKAGE_DESCRIPTION "It checks a fabric, compares it with a snapshot or a cabling plan, verifies its routes,
flashes switch firmware, and runs the scripts of OFED's ibis.
The program links GNU readline, which is under the GPL.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tcl8.6)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ibutils, mstflint, nlohmann-json3-dev")
include(CPack)
