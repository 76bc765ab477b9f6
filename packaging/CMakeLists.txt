# `cmake --install`, and the .deb that `cpack` makes.

include(GNUInstallDirs)

add_executable(hpasim-generate generate.c schema.c)
target_link_libraries(hpasim-generate PRIVATE cli)

function(generate format name destination)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/hpasim.${format})
    add_custom_command(OUTPUT ${file} COMMAND hpasim-generate ${format} > ${file}
                       DEPENDS hpasim-generate)
    add_custom_target(generate-${format} ALL DEPENDS ${file})
    install(FILES ${file} DESTINATION ${destination} RENAME ${name})
endfunction()

generate(man hpasim.1 ${CMAKE_INSTALL_MANDIR}/man1)
generate(bash hpasim ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
generate(zsh _hpasim ${CMAKE_INSTALL_DATADIR}/zsh/$<IF:$<PLATFORM_ID:Darwin>,site-functions,vendor-completions>)
generate(schema scenario.schema.json ${CMAKE_INSTALL_DATADIR}/hpasim)
add_custom_target(commands-page
                  COMMAND hpasim-generate markdown > ${PROJECT_SOURCE_DIR}/docs/commands.md)

# kubectl runs any program named kubectl-NAME as `kubectl NAME`.
file(CREATE_LINK hpasim ${CMAKE_CURRENT_BINARY_DIR}/kubectl-hpasim SYMBOLIC)
install(TARGETS hpasim)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kubectl-hpasim TYPE BIN)
install(DIRECTORY ../scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/hpasim)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hpasim maintainers")
set(CPACK_PACKAGE_DESCRIPTION "hpasim replays recorded load through the HPA, KEDA, PaaSTA and node \
autoscalers,\nto tune scale-down policies and compare setpoints before a rollout.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-liberation | fonts-dejavu-core, ca-certificates")
include(CPack)
