include(CMakePackageConfigHelpers)

add_library(ibsh_api SHARED core.cpp)
set_target_properties(ibsh_api PROPERTIES
  OUTPUT_NAME ibsh-core EXPORT_NAME core SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(ibsh_api PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ibsh_api INTERFACE cxx_std_17)
target_link_libraries(ibsh_api PUBLIC nlohmann_json::nlohmann_json PRIVATE ibsh_core)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ibsh)
install(TARGETS ibsh_api EXPORT ibsh)
install(FILES ibsh/core.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ibsh)
install(EXPORT ibsh NAMESPACE ibsh:: FILE ibsh-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(ibsh-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ibsh-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/ibsh-config-version.cmake DESTINATION ${package_dir})

# Built here too, so that the compiler's warnings and the linter reach it.
if(BUILD_TESTING)
  add_executable(narrow_links ${PROJECT_SOURCE_DIR}/examples/cpp/narrow_links.cpp)
  target_link_libraries(narrow_links PRIVATE ibsh_api ibsh_options)
endif()
