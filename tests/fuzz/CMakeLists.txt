# tests/fuzz/run configures and builds these. NAME_fuzz.c becomes the program NAME_fuzz.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "The fuzz targets need clang; tests/fuzz/run sets that up.")
endif()

# The few parsers outside the format folders are taken singly: their libraries would bring in all
# the rest of the program.
set(parsers control/hook_payload control/wire config/paths config/settings history/passages
            history/search_snippet history/search_terms history/search_words)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/fs/\\0.c")
add_library(fuzz_support STATIC fuzz.c ${parsers})
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_support
  PUBLIC fs_agents fs_baton_format fs_memory_format fs_review_format
         store_db store_plain PkgConfig::JANSSON)

foreach(library store_base store_os store_git store_text fs_agents fs_baton_format
                fs_handoffs_format fs_memory_format fs_review_format fuzz_support)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wshadow)
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
