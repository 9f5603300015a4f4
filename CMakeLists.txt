cmake_minimum_required(VERSION 3.16)
project(batonfs VERSION 0.1.0 LANGUAGES C)

option(BATONFS_TESTS "Build the tests (needs cmocka)" OFF)
option(BATONFS_FUZZ "Build the fuzz targets (needs clang)" OFF)
option(BATONFS_DEB "Install as Debian policy asks, and let CPack make a package" OFF)
option(BATONFS_STRICT "Treat warnings in the source as errors" OFF)
set(BATONFS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(BATONFS_DEB)
  set(CMAKE_INSTALL_PREFIX /usr)
endif()
include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(FUSE REQUIRED IMPORTED_TARGET fuse3>=3.10)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.37)
pkg_check_modules(GIT2 REQUIRED IMPORTED_TARGET libgit2>=1.1)
pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_compile_definitions(
  _GNU_SOURCE _FILE_OFFSET_BITS=64 BATONFS_VERSION="${PROJECT_VERSION}"
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72)
if(BATONFS_SANITIZE)
  add_compile_options(-fsanitize=${BATONFS_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BATONFS_SANITIZE})
endif()

# Compiles these source files into `target`, with the project's warnings.
function(batonfs_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
    -include ${PROJECT_SOURCE_DIR}/store/base/banned.h $<$<BOOL:${BATONFS_STRICT}>:-Werror>)
endfunction()

# Makes the library for one folder: store/db becomes store_db. A folder can include only the
# headers of the folders that it USES, and only it sees the system libraries that it OWNS, so a
# dependency that points the wrong way does not compile.
function(batonfs_library folder)
  cmake_parse_arguments(ARG "" "" "USES;OWNS" ${ARGN})
  string(REPLACE "/" "_" target ${folder})
  get_filename_component(layer ${folder} DIRECTORY)
  set(headers ${PROJECT_BINARY_DIR}/include/${target})
  file(MAKE_DIRECTORY ${headers}/${layer})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${headers}/${folder} SYMBOLIC)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")

  add_library(${target} STATIC)
  batonfs_sources(${target} ${sources})
  target_include_directories(${target} PUBLIC ${headers})
  target_link_libraries(${target} PUBLIC ${ARG_USES} PRIVATE ${ARG_OWNS})
endfunction()

batonfs_library(store/base USES PkgConfig::GLIB Threads::Threads)
batonfs_library(store/os USES store_base)
batonfs_library(store/git USES store_os OWNS PkgConfig::GIT2)
batonfs_library(store/text USES store_git OWNS PkgConfig::CMARK)
batonfs_library(store/db USES store_os OWNS PkgConfig::SQLITE)
batonfs_library(store/plain USES store_os)

batonfs_library(fs/agents USES store_os store_text OWNS PkgConfig::JANSSON)
batonfs_library(fs/caller USES fs_agents store_plain store_text)
batonfs_library(fs/core USES fs_caller store_db)
batonfs_library(fs/memory/format USES store_text)
batonfs_library(fs/memory USES fs_core fs_memory_format)
batonfs_library(fs/handoffs/format USES store_text)
batonfs_library(fs/handoffs USES fs_core fs_handoffs_format)
batonfs_library(fs/history USES fs_handoffs fs_memory)
batonfs_library(fs/review/format USES store_text)
batonfs_library(fs/review USES fs_history fs_review_format)
batonfs_library(fs/baton/format USES fs_handoffs_format OWNS PkgConfig::JANSSON)
batonfs_library(fs/baton USES fs_baton_format fs_review)
batonfs_library(fs/recall USES fs_baton OWNS m)
batonfs_library(fs/config USES fs_core fs_memory_format)
batonfs_library(fs/fuse USES fs_core fs_memory_format OWNS PkgConfig::FUSE)
batonfs_library(fs/mirror USES fs_handoffs fs_memory_format)
batonfs_library(fs/sync USES fs_config fs_memory fs_mirror)
batonfs_library(fs/mounts USES fs_fuse fs_recall fs_sync)
batonfs_library(fs/control USES fs_mounts PkgConfig::JANSSON)
batonfs_library(fs/daemon USES fs_control)

batonfs_library(tools/cli USES fs_control)
batonfs_library(tools/hook USES fs_daemon tools_cli)
batonfs_library(tools/setup USES tools_cli)
batonfs_library(tools/doctor USES tools_setup)
batonfs_library(tools/commands USES tools_hook tools_setup)

add_executable(batonfs)
batonfs_sources(batonfs tools/main.c)
target_link_libraries(batonfs PRIVATE tools_commands tools_doctor)

# It starts fast because it loads only the few libraries that it calls.
add_executable(batonfs-hook)
batonfs_sources(batonfs-hook tools/hook/main.c)
target_link_libraries(batonfs-hook PRIVATE tools_hook)
target_link_options(batonfs-hook PRIVATE LINKER:--as-needed)

# Makes rows of a C table from the files of packaging/ that `batonfs setup` writes from.
function(batonfs_embed output)
  foreach(name ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packaging/${name})
    file(READ packaging/${name} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND rows "{\"${name}\", \"${bytes}\"},\n")
  endforeach()
  file(GENERATE OUTPUT ${output} CONTENT "${rows}")
endfunction()

file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/packaging
     packaging/templates/*)
batonfs_embed(${PROJECT_BINARY_DIR}/generated/embedded.inc batonfs.service.in ${templates})
target_include_directories(tools_setup PRIVATE ${PROJECT_BINARY_DIR}/generated)

include(packaging/install.cmake)
if(BATONFS_DEB)
  include(packaging/debian/package.cmake)
endif()

if(BATONFS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BATONFS_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
