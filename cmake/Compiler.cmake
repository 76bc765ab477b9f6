# The language, the warnings and the code generation that every target shares.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)

# The real controllers round after every operation. A fused multiply-add would change decisions.
add_compile_options(-ffp-contract=off -fno-math-errno)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings
                    -Wno-missing-field-initializers -Wno-overlength-strings)
# Named constants are enums, and may be used with any number.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>)
if(HPASIM_WERROR)
    add_compile_options(-Werror)
endif()

if(HPASIM_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
endif()

# Only the code that a run or a long trace spends its time in is optimized across files, which
# halves the build. Its objects carry both forms, so that a test need not pay for the slow link.
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    add_compile_options("$<$<BOOL:$<TARGET_PROPERTY:HPASIM_LTO>>:-O3;-flto;-ffat-lto-objects>")
    add_link_options($<IF:$<BOOL:$<TARGET_PROPERTY:HPASIM_LTO>>,-flto=auto,-fno-lto>)
endif()

function(optimize_across_files)
    set_target_properties(${ARGN} PROPERTIES HPASIM_LTO ON)
endfunction()
