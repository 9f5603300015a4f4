# Programs that tests/bench runs. Each file is one, and prints microseconds.
foreach(name bystander durable stopwatch worker)
  add_executable(load_${name} ${name}.c)
  set_target_properties(load_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(load_${name} PRIVATE PkgConfig::GLIB)
endforeach()
