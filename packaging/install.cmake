# What `cmake --install` and the Debian package install.

install(TARGETS batonfs batonfs-hook)
install(DIRECTORY packaging/templates DESTINATION ${CMAKE_INSTALL_DATADIR}/batonfs)

set(BATONFS ${CMAKE_INSTALL_FULL_BINDIR}/batonfs)
configure_file(packaging/batonfs.service.in batonfs.service @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/batonfs.service DESTINATION lib/systemd/user)

set(zsh_folder site-functions)
if(BATONFS_DEB)
  set(zsh_folder vendor-completions)
endif()
install(FILES packaging/completions/batonfs.bash RENAME batonfs
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/completions/_batonfs DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${zsh_folder})
install(FILES packaging/completions/batonfs.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# Makes `name` from the output of `filter` on `source`, and installs it, compressed in a package.
function(batonfs_document name source filter destination)
  set(compress)
  if(BATONFS_DEB)
    set(compress COMMAND gzip -9nf ${name})
    set(suffix .gz)
  endif()
  add_custom_command(OUTPUT ${name}${suffix} DEPENDS ${source}
    COMMAND ${filter} < ${source} > ${name} ${compress})
  add_custom_target(document-${name} ALL DEPENDS ${name}${suffix})
  install(FILES ${PROJECT_BINARY_DIR}/${name}${suffix} DESTINATION ${destination})
endfunction()

find_program(SCDOC scdoc)
if(SCDOC)
  foreach(page batonfs.1 batonfs-hook.1 batonfs.conf.5 batonfs.7)
    string(REGEX MATCH "[0-9]$" section ${page})
    batonfs_document(${page} ${PROJECT_SOURCE_DIR}/packaging/${page}.scd ${SCDOC}
                     ${CMAKE_INSTALL_MANDIR}/man${section})
  endforeach()
elseif(BATONFS_DEB)
  message(FATAL_ERROR "A package needs its man pages: install scdoc")
endif()
