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
