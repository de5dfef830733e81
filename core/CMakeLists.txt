file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders api)
foreach(folder IN LISTS folders)
  add_unit(units ${folder})
endforeach()

# The report's page goes into the binary.
foreach(part html css js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.${part})
  file(READ report/page.${part} text)
  string(APPEND page_parts "constexpr const char* page_${part} = R\"part(${text})part\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/page_parts.h @ONLY CONTENT "#pragma once\n@page_parts@")

add_library(ibsh_core STATIC ${units})
# Its loops run for each switch and each LID, and take twice as long at -O2.
set_source_files_properties(${PROJECT_BINARY_DIR}/units/core-routing-UnifiedSource.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# Only headers that seldom change belong here, since a change to one rebuilds everything.
target_precompile_headers(ibsh_core PRIVATE ${common_headers} [["base/error.h"]] [["base/value.h"]])
target_include_directories(ibsh_core PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(ibsh_core
  PUBLIC ibsh_options fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::umad PkgConfig::pcap PkgConfig::isal PkgConfig::zip
    ZLIB::ZLIB SQLite::SQLite3 ${simdjson})
