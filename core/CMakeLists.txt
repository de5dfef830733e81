# A folder may include only from those before it; tests/layers.test reads this list.
set(layers base wire model routing checks integrity image host report transport sim engine mgmt collect firmware commands)

list(TRANSFORM layers APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

add_library(ibsh_core STATIC ${sources})
target_include_directories(ibsh_core PUBLIC .)
target_link_libraries(ibsh_core
  PUBLIC ibsh_options fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::umad PkgConfig::pcap PkgConfig::isal ZLIB::ZLIB)
