# Each test_*.c is a cmocka program named for its path (tests/sim/base/test_text.c gives
# sim_base_text). Each bench/*.c is a benchmark (bench_NAME), built but never run as a test.

set(HPASIM_DATA "" CACHE PATH "Folder of real traces, exports and manifests to test against")
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# The tests are many programs to compile and link, and their own code need not be fast.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=mold HAS_MOLD)
set(is_test $<NOT:$<BOOL:$<TARGET_PROPERTY:HPASIM_LTO>>>)
add_compile_options($<$<AND:${is_test},$<CONFIG:Release>>:-O0>)
add_link_options($<$<AND:${is_test},$<BOOL:${HAS_MOLD}>>:-fuse-ld=mold>)

add_layer(test_support tests/support USES cli PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC HPASIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               HPASIM_BINARY_DIR="${PROJECT_BINARY_DIR}"
                                        PRIVATE HPASIM_PROGRAM="$<TARGET_FILE:hpasim>")

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS tests)
    string(REGEX REPLACE "(^|/)test_(.*)\\.c$" "\\1\\2" name ${source})
    string(REPLACE "/" "_" name ${name})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_dependencies(${name} hpasim)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT HPASIM_DATA=${HPASIM_DATA})
endforeach()
add_dependencies(packaging_schema generate-schema)

# A layer's includes point one way by construction. Within the engine, so must the calls.
add_test(NAME engine_calls_point_one_way COMMAND_EXPAND_LISTS
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-calls ${CMAKE_NM} $<TARGET_OBJECTS:engine>
                 $<TARGET_OBJECTS:cluster> $<TARGET_OBJECTS:cluster_autoscaler>
                 $<TARGET_OBJECTS:karpenter>)

# This is about what the output holds. The sanitizers meet the same commands in today's docs.
if(NOT HPASIM_SANITIZE)
    add_test(NAME released_docs_still_hold
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/released/check.py $<TARGET_FILE:hpasim>)
endif()

add_custom_target(benchmarks)
file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.c)
foreach(source IN LISTS benchmarks)
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    target_link_libraries(bench_${name} PRIVATE test_support)
    optimize_across_files(bench_${name})
    add_dependencies(benchmarks bench_${name})
    # The other builds show that they compile, without the slow link.
    if(CMAKE_BUILD_TYPE STREQUAL "Release")
        set_target_properties(bench_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()

include(fuzz/Fuzz.cmake)
