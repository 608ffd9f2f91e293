# What is installed beside the program, and the .deb that holds it all: see deploy/debian/build.
include(GNUInstallDirs)

# install_printed(FILE DESTINATION ARGUMENTS) installs what `dragnet ARGUMENTS` prints. It is run
# while installing, so that building the target `dragnet` alone is enough.
function(dragnet_install_printed name destination arguments)
  set(file "${PROJECT_BINARY_DIR}/printed/${name}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/printed")
  install(CODE "
    file(REMOVE [[${file}]]) # it is root's after `sudo cmake --install`
    execute_process(COMMAND [[$<TARGET_FILE:dragnet>]] ${arguments}
                    OUTPUT_FILE [[${file}]] COMMAND_ERROR_IS_FATAL ANY)" COMPONENT runtime)
  install(FILES "${file}" DESTINATION ${destination} COMPONENT runtime)
endfunction()

set(data ${CMAKE_INSTALL_DATADIR})
if(NOT CMAKE_CROSSCOMPILING)
  dragnet_install_printed(dragnet.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  dragnet_install_printed(dragnet ${data}/bash-completion/completions "completion bash")
  dragnet_install_printed(_dragnet ${data}/zsh/site-functions "completion zsh")
  dragnet_install_printed(dragnet.fish ${data}/fish/vendor_completions.d "completion fish")
endif()

install(PROGRAMS deploy/slurm/coordinator.sh deploy/slurm/shards.sh deploy/slurm/workers.sh
        DESTINATION ${data}/dragnet/slurm COMPONENT runtime)
install(FILES deploy/slurm/common.sh DESTINATION ${data}/dragnet/slurm COMPONENT runtime)
# systemd looks in lib, whatever the platform calls its library directory.
install(FILES deploy/systemd/dragnet-coordinator.service deploy/systemd/dragnet-worker.service
        DESTINATION lib/systemd/system COMPONENT runtime)
install(DIRECTORY docs/ DESTINATION ${data}/doc/dragnet COMPONENT runtime)
install(FILES LICENSE DESTINATION ${data}/doc/dragnet RENAME copyright COMPONENT runtime)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME dragnet)
set(CPACK_PACKAGE_CONTACT "The Dragnet authors" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exhaustive combinatorial search, on a laptop or a cluster")
set(CPACK_PACKAGE_DESCRIPTION
    "A coordinator, workers and a command line in one program. It ships with queen
domination, Sudoku neighbourhood search, and m,n,k games.")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};runtime;/")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/deploy/debian/arrange.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/deploy/debian/postinst"
                                       "${PROJECT_SOURCE_DIR}/deploy/debian/prerm")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
