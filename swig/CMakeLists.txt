foreach(module ibis sac cc)
  set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${module}_wrap.cpp)
  add_custom_command(
    OUTPUT ${wrapper}
    COMMAND ${SWIG_EXECUTABLE} -c++ -tcl8 -Wall $<$<BOOL:${IBSH_WERROR}>:-Werror>
            -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/core -MMD -MF ${wrapper}.d -o ${wrapper}
            ${CMAKE_CURRENT_SOURCE_DIR}/${module}.i
    DEPENDS ${module}.i
    DEPFILE ${wrapper}.d
    COMMENT "Generating the commands of ${module}.i with SWIG"
    COMMAND_EXPAND_LISTS)
  list(APPEND wrappers ${wrapper})
endforeach()
# SWIG's runtime is not written to our warning levels. Accessors gain nothing from more optimisation, which would
# take minutes.
set_source_files_properties(${wrappers} PROPERTIES COMPILE_OPTIONS
  "-Wno-conversion;-Wno-shadow;-Wno-pedantic;-Wno-unused;$<$<CONFIG:Release,RelWithDebInfo>:-Og>")

# The Tcl library goes into the binary.
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/*.tcl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND library "${text}")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/scripts/library.h @ONLY
  CONTENT "#pragma once\nconstexpr const char* library_script = R\"tcl(@library@)tcl\";\n")

string(REGEX MATCH "^[0-9]+\\.[0-9]+" tcl_release ${tcl_VERSION})
pkg_get_variable(tcl_libdir ${tcl_MODULE_NAME} libdir)
find_library(tcl_stub_library NAMES tclstub${tcl_release} tclstub HINTS ${tcl_libdir} REQUIRED)

set(ibis_package_version 1.6)
add_unit(units .)
add_library(ibsh_tcl OBJECT ${units} ${wrappers})
target_include_directories(ibsh_tcl PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(ibsh_tcl SYSTEM PUBLIC ${tcl_INCLUDE_DIRS})
target_compile_definitions(ibsh_tcl
  PRIVATE USE_TCL_STUBS IBIS_PACKAGE_VERSION="${ibis_package_version}" PUBLIC IBSH_VERSION="${PROJECT_VERSION}")
target_link_libraries(ibsh_tcl PUBLIC ibsh_core ${tcl_stub_library})

# `package require ibsh` in plain tclsh. It is `ibis` too, at a version that wins over ibutils's.
set(IBSH_TCL_PACKAGE_DIR lib/tcltk/ibsh CACHE STRING "Where the Tcl package is installed, below the prefix")
add_library(ibsh_package MODULE)
target_link_libraries(ibsh_package PRIVATE ibsh_tcl)
set_target_properties(ibsh_package PROPERTIES OUTPUT_NAME ibsh LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ibsh)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/ibsh/pkgIndex.tcl @ONLY
  CONTENT "package ifneeded ibsh @PROJECT_VERSION@ [list load [file join $dir libibsh.so] Ibsh]
package ifneeded ibis @ibis_package_version@ [list load [file join $dir libibsh.so] Ibsh]\n")
install(TARGETS ibsh_package DESTINATION ${IBSH_TCL_PACKAGE_DIR})
install(FILES ${PROJECT_BINARY_DIR}/lib/ibsh/pkgIndex.tcl DESTINATION ${IBSH_TCL_PACKAGE_DIR})
