pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Makes a program of each unit/FOLDER/*_test.c. The folder's other files are linked into all.
function(batonfs_unit_tests folder)
  file(GLOB tests CONFIGURE_DEPENDS unit/${folder}/*_test.c)
  file(GLOB support CONFIGURE_DEPENDS unit/${folder}/*.c)
  list(FILTER support EXCLUDE REGEX "_test\\.c$")
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${folder}_${name} ${source} ${support})
    target_include_directories(${folder}_${name} PRIVATE unit)
    target_link_libraries(${folder}_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
    add_test(NAME ${folder}_${name} COMMAND ${folder}_${name})
    set_tests_properties(${folder}_${name} PROPERTIES TIMEOUT 300)
  endforeach()
endfunction()

batonfs_unit_tests(text store_text)
batonfs_unit_tests(views fs_views)
batonfs_unit_tests(caller fs_caller)
batonfs_unit_tests(db store_db)
batonfs_unit_tests(tree fs_tree)
batonfs_unit_tests(reconcile fs_reconcile)
target_link_options(reconcile_swap_test PRIVATE -Wl,--wrap=renameat,--wrap=renameat2)
batonfs_unit_tests(server fs_server)
add_subdirectory(faults)
add_subdirectory(load)

# These borrow the tree tests' world, and take the place of the plain copy's system calls.
batonfs_unit_tests(model fs_reconcile PkgConfig::SQLITE
                   -Wl,--wrap=write,--wrap=fsync,--wrap=mkdirat,--wrap=renameat,--wrap=renameat2)
foreach(test model_random_test model_failure_test)
  target_sources(${test} PRIVATE unit/tree/world.c unit/tree/requests.c)
endforeach()
