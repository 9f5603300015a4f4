# Programs that the scenarios in mount/faults_*.bats run. Each file is one.
foreach(name churn scribble)
  add_executable(faults_${name} ${name}.c)
  set_target_properties(faults_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(faults_${name} PRIVATE PkgConfig::GLIB)
endforeach()

# The server's children load these too, and have no sanitizer.
foreach(name bad_disk skew)
  add_library(${name} MODULE ${name}.c)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()

# ThreadSanitizer cannot see GLib's locks by itself.
add_library(faults_tsan OBJECT EXCLUDE_FROM_ALL tsan.c)
target_link_libraries(faults_tsan PRIVATE PkgConfig::GLIB)
if(BATONFS_SANITIZE MATCHES thread)
  target_link_libraries(batonfs PRIVATE faults_tsan)
  foreach(function mutex_lock mutex_unlock cond_wait_until atomic_rc_box_release_full idle_add_full)
    target_link_options(batonfs PRIVATE LINKER:--wrap=g_${function})
  endforeach()
endif()
