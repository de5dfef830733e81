set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/ibis_wrap.cpp)
add_custom_command(
  OUTPUT ${wrapper}
  COMMAND ${SWIG_EXECUTABLE} -c++ -tcl8 -Wall $<$<BOOL:${IBSH_WERROR}>:-Werror>
          -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/core -MMD -MF ${wrapper}.d -o ${wrapper}
          ${CMAKE_CURRENT_SOURCE_DIR}/ibis.i
  DEPENDS ibis.i
  DEPFILE ${wrapper}.d
  COMMENT "Generating ibis's commands with SWIG"
  COMMAND_EXPAND_LISTS)
# SWIG's runtime is not written to our warning levels.
set_source_files_properties(${wrapper} PROPERTIES COMPILE_OPTIONS "-Wno-conversion;-Wno-shadow;-Wno-pedantic;-Wno-unused")

# The Tcl library goes into the binary.
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/*.tcl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND library "${text}")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/scripts/library.h @ONLY
  CONTENT "#pragma once\nconstexpr const char* library_script = R\"tcl(@library@)tcl\";\n")

pkg_get_variable(tcl_libdir ${tcl_MODULE_NAME} libdir)
find_library(tcl_stub_library NAMES tclstub8.6 tclstub HINTS ${tcl_libdir} REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ibsh_tcl OBJECT ${sources} ${wrapper})
target_include_directories(ibsh_tcl PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(ibsh_tcl SYSTEM PUBLIC ${tcl_INCLUDE_DIRS})
target_compile_definitions(ibsh_tcl PRIVATE USE_TCL_STUBS PUBLIC IBSH_VERSION="${PROJECT_VERSION}")
target_link_libraries(ibsh_tcl PUBLIC ibsh_core ${tcl_stub_library})

# `package require ibsh` in plain tclsh.
set(IBSH_TCL_PACKAGE_DIR lib/tcltk/ibsh CACHE STRING "Where the Tcl package is installed, below the prefix")
add_library(ibsh_package MODULE)
target_link_libraries(ibsh_package PRIVATE ibsh_tcl)
set_target_properties(ibsh_package PROPERTIES OUTPUT_NAME ibsh LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ibsh)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/ibsh/pkgIndex.tcl @ONLY
  CONTENT "package ifneeded ibsh @PROJECT_VERSION@ [list load [file join $dir libibsh.so] Ibsh]\n")
install(TARGETS ibsh_package DESTINATION ${IBSH_TCL_PACKAGE_DIR})
install(FILES ${PROJECT_BINARY_DIR}/lib/ibsh/pkgIndex.tcl DESTINATION ${IBSH_TCL_PACKAGE_DIR})
