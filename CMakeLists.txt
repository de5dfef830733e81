cmake_minimum_required(VERSION 3.22)
project(ibsh VERSION 0.1.0 DESCRIPTION "A Tcl shell for InfiniBand fabric diagnostics" LANGUAGES CXX)

option(BUILD_TESTING "Build the tests" ON)
option(IBSH_WERROR "Treat compiler warnings as errors" OFF)
option(IBSH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(IBSH_FUZZ "Instrument for libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
include(GNUInstallDirs)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(umad REQUIRED IMPORTED_TARGET libibumad)
pkg_check_modules(pcap REQUIRED IMPORTED_TARGET libpcap)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(readline REQUIRED IMPORTED_TARGET readline)
pkg_search_module(tcl REQUIRED IMPORTED_TARGET tcl8.6 tcl9.0 tcl)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(SQLite3 3.24 REQUIRED)
find_library(simdjson simdjson REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SWIG 4.0 REQUIRED)

add_library(ibsh_options INTERFACE)
# Aggregates here leave out trailing members on purpose, to have their defaults.
target_compile_options(ibsh_options INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers $<$<BOOL:${IBSH_WERROR}>:-Werror>)
# GCC takes a unit's sources for headers, in which a coroutine should not use a type that is local to the file.
target_compile_options(ibsh_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(IBSH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  target_compile_options(ibsh_options INTERFACE ${sanitizers})
  target_compile_definitions(ibsh_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(ibsh_options INTERFACE ${sanitizers})
endif()
if(IBSH_FUZZ)
  target_compile_options(ibsh_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold has_mold)
if(has_mold AND CMAKE_BUILD_TYPE STREQUAL Debug)
  add_link_options(-fuse-ld=mold)
endif()

# Half of the time for a lone file goes into parsing these and instantiating what they need.
set(common_headers
  <algorithm> <array> <chrono> <coroutine> <deque> <filesystem> <functional> <list> <map> <memory> <numeric> <optional>
  <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>)

# Appends to LIST a unit that includes every source of FOLDER, so that they share their templates' instances.
# Clang's analyzer looks into included sources only if the unit's name has "UnifiedSource" in it.
function(add_unit list folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_BINARY_DIR}/units ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "[/_]main\\.cpp$")
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN sources "" text)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${folder}/UnifiedSource.cpp)
  string(REPLACE / - name ${name})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/units/${name} CONTENT "${text}" @ONLY)
  set(${list} ${${list}} ${PROJECT_BINARY_DIR}/units/${name} PARENT_SCOPE)
endfunction()

add_subdirectory(core)
add_subdirectory(swig)
add_subdirectory(shell)
add_subdirectory(core/api)
include(shell/packaging.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
