cmake_minimum_required(VERSION 3.22)
project(hpasim VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Replay recorded load through Kubernetes autoscalers")

option(HPASIM_WERROR "Treat compiler warnings as errors" OFF)
option(HPASIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Layer.cmake)

# A layer sees the headers of what it USES and no others, so includes can point only one way.
add_layer(common             models/common             USES m)
add_layer(cluster            models/cluster            USES common GSL::gsl)
add_layer(cluster_autoscaler models/cluster_autoscaler USES cluster)
add_layer(karpenter          models/karpenter          USES cluster)

add_layer(models     models               USES cluster_autoscaler karpenter)
add_layer(base       sim/base             USES models)
add_layer(plots      plots                USES base)
add_layer(scenario   sim/scenario         USES base)
add_layer(document   sim/input/document   USES base PkgConfig::YAML PkgConfig::JANSSON
                                               PkgConfig::ARCHIVE Iconv::Iconv)
add_layer(trace      sim/input/trace      USES document scenario Csv)
add_layer(fetch      sim/input/fetch      USES trace CURL::libcurl)
add_layer(kubernetes sim/input/kubernetes USES document scenario)
add_layer(dialects   sim/input/dialects   USES kubernetes)
add_layer(input      sim/input            USES dialects fetch)
add_layer(engine     sim/engine           USES scenario)
add_layer(study      sim/study            USES input engine OpenMP::OpenMP_C)
add_layer(output     sim/output           USES study plots ZLIB::ZLIB)
add_layer(cli        sim/cli              USES output)
hide_headers(study sim/engine/*.h sim/input/dialects/*.h
             EXCEPT "engine/(engine|observer|change|inspect)\\.h|outcome\\.h|dialects/[^/]*$")
target_compile_definitions(base PUBLIC HPASIM_VERSION="${PROJECT_VERSION}")

set(web ${PROJECT_SOURCE_DIR}/sim/output/web)
embed_text(output WEB_STYLE ${web}/report.css)
embed_text(output WEB_SCRIPT ${web}/common.js ${web}/series.js ${web}/panel.js ${web}/chart.js
                             ${web}/controls.js ${web}/main.js)
embed_text(output WEB_DYGRAPHS ${DYGRAPHS_SCRIPT})
embed_text(output WEB_DYGRAPHS_LICENCE ${DYGRAPHS_LICENCE})

add_executable(hpasim sim/main.c)
target_link_libraries(hpasim PRIVATE cli)
optimize_across_files(hpasim common cluster cluster_autoscaler karpenter models base scenario trace
                      engine)

add_subdirectory(packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
