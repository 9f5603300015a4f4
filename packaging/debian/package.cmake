# The Debian package. packaging/make-deb builds it.

set(BATONFS_MAINTAINER "The batonfs authors <batonfs@packages.invalid>" CACHE STRING
    "The package's Maintainer field")

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(packaging/debian/changelog.in changelog.txt @ONLY)
batonfs_document(changelog ${PROJECT_BINARY_DIR}/changelog.txt cat ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "${BATONFS_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "filesystem for the handoffs and memory of coding agents")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
batonfs mounts over the folders where coding agents keep handoffs and memory.
Each handoff reaches the next session once, the memory index stays within the
size that an agent loads, and every change is kept as a version. The folders
under the mounts stay plain Markdown.

Each user turns it on with \"batonfs setup\".")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
# SQLite's symbols do not tell that its trigram tokenizer is needed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fuse3 (>= 3.10), git (>= 1:2.34), libsqlite3-0 (>= 3.37)")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
