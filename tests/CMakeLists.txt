pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_subdirectory(faults)
add_subdirectory(load)

# What the tests share. Each takes only the parts that it calls.
file(GLOB support CONFIGURE_DEPENDS unit/support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC unit)
target_compile_definitions(test_support PUBLIC NOTES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/notes")
target_link_libraries(test_support PUBLIC fs_daemon PkgConfig::CMOCKA PkgConfig::SQLITE)

# unit/FOLDER/NAME_test.c becomes the program FOLDER_NAME_test.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*/*_test.c)
foreach(source ${tests})
  string(REGEX REPLACE "(.*)/(.*)\\.c" "\\1_\\2" name ${source})
  add_executable(${name} unit/${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

target_link_libraries(setup_forms_test PRIVATE tools_setup)

# These take the place of the plain copy's calls.
target_link_options(mirror_mirror_test PRIVATE -Wl,--wrap=plain_read)
target_link_options(mirror_swap_test PRIVATE -Wl,--wrap=renameat,--wrap=renameat2)
foreach(test model_handoffs_test model_failure_test)
  target_link_options(${test} PRIVATE
    -Wl,--wrap=write,--wrap=fsync,--wrap=fdatasync
    -Wl,--wrap=mkdirat,--wrap=renameat,--wrap=renameat2)
endforeach()
