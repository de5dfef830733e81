find_package(GTest REQUIRED)
include(GoogleTest)
pkg_check_modules(ibmad REQUIRED IMPORTED_TARGET libibmad)
find_program(tclsh NAMES tclsh8.6 tclsh9.0 tclsh REQUIRED)

set(environment
  IBSH_BUILD=${PROJECT_BINARY_DIR}
  # ibsim's preload comes before the sanitizer's runtime, and reads past its own buffer.
  ASAN_OPTIONS=verify_asan_link_order=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/asan.supp
  LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/lsan.supp)

add_library(fuzz_targets STATIC fuzz/targets.cpp fuzz/entry.cpp)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC ibsh_core)
if(IBSH_FUZZ)
  add_executable(fuzzer fuzz/entry.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()

# The tests' own code gains nothing from being optimised.
add_compile_options(-O0)
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*)
foreach(folder IN LISTS folders)
  add_unit(units ${folder})
endforeach()
add_executable(unit_tests ${units})
target_compile_definitions(unit_tests PRIVATE IBSH_SOURCE="${PROJECT_SOURCE_DIR}")
target_precompile_headers(unit_tests PRIVATE ${common_headers} <gmock/gmock.h>)
target_link_libraries(unit_tests PRIVATE fuzz_targets ibsh_shell ibsh_tcl GTest::gmock_main PkgConfig::ibmad)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST)

# This program defines libibumad's functions itself, to behave as the kernel does and ibsim does not.
add_unit(umad_units umad)
add_executable(umad_tests ${umad_units})
target_include_directories(umad_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(umad_tests PRIVATE ibsh_core GTest::gmock_main)
gtest_discover_tests(umad_tests DISCOVERY_MODE PRE_TEST)

add_library(directed_agent MODULE support/directed_agent.cpp)
target_link_libraries(directed_agent PRIVATE ${CMAKE_DL_LIBS})

enable_language(C)
add_library(mad_tap MODULE support/mad_tap.c)
target_link_libraries(mad_tap PRIVATE ${CMAKE_DL_LIBS})
add_library(judge_data MODULE support/judge_data.c)
target_link_libraries(judge_data PRIVATE ${CMAKE_DL_LIBS})

add_executable(multicast_join support/multicast_join.cpp)
target_link_libraries(multicast_join PRIVATE PkgConfig::ibmad)

# The limit is there to end a hang, and the sanitizers make a suite ten times as slow.
set(seconds_for_a_suite 300)
if(IBSH_SANITIZE)
  set(seconds_for_a_suite 900)
endif()

# A file that has skipped any of its cases says so, and CTest lists it as skipped.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.test)
foreach(suite IN LISTS suites)
  add_test(NAME ${suite} COMMAND ${tclsh} -encoding utf-8 ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
    TIMEOUT ${seconds_for_a_suite})
endforeach()

add_executable(floor bench/floor.cpp)
target_compile_options(floor PRIVATE -O2)
target_link_libraries(floor PRIVATE ibsh_core PkgConfig::umad)
