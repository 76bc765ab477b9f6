# The libraries that hpasim links. scripts/install-packages installs them.

# Homebrew keeps these two off the usual paths.
if(APPLE)
    list(APPEND CMAKE_PREFIX_PATH /opt/homebrew /opt/homebrew/opt/libarchive /opt/homebrew/opt/libomp
                                  /usr/local/opt/libarchive /usr/local/opt/libomp)
endif()

find_package(PkgConfig REQUIRED)
find_package(GSL REQUIRED)
find_package(CURL REQUIRED)
find_package(Iconv REQUIRED)
find_package(OpenMP REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)

# libcsv ships no pkg-config file.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
add_library(Csv UNKNOWN IMPORTED)
set_target_properties(Csv PROPERTIES IMPORTED_LOCATION ${CSV_LIBRARY}
                                     INTERFACE_INCLUDE_DIRECTORIES ${CSV_INCLUDE_DIR})

# Reports carry dygraphs 2.2 and its licence, which the build embeds. They are Debian's, or else
# from `npm install --prefix build dygraphs@2.2.1`.
set(npm_dygraphs ${PROJECT_SOURCE_DIR}/build/node_modules/dygraphs)
find_file(DYGRAPHS_SCRIPT dygraph.min.js NO_DEFAULT_PATH REQUIRED
          PATHS /usr/share/javascript/dygraphs ${npm_dygraphs}/dist)
find_file(DYGRAPHS_LICENCE NAMES copyright LICENSE.txt NO_DEFAULT_PATH REQUIRED
          PATHS /usr/share/doc/libjs-dygraphs ${npm_dygraphs})
