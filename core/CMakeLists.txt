# A folder may include only from those before it; tests/layers.test reads this list.
set(layers base wire model routing checks integrity image host report transport sim engine mgmt collect firmware commands)

list(TRANSFORM layers APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

# The report's page goes into the binary.
foreach(part html css js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.${part})
  file(READ report/page.${part} text)
  string(APPEND page_parts "constexpr const char* page_${part} = R\"part(${text})part\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/page_parts.h @ONLY CONTENT "#pragma once\n@page_parts@")
set_source_files_properties(report/page.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_library(ibsh_core STATIC ${sources})
target_precompile_headers(ibsh_core PRIVATE ${common_headers})
target_include_directories(ibsh_core PUBLIC .)
target_link_libraries(ibsh_core
  PUBLIC ibsh_options fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::umad PkgConfig::pcap PkgConfig::isal ZLIB::ZLIB ${simdjson})
