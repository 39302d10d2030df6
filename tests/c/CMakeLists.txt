# Each <area>/test_<name>.c is a cmocka program. Other C files in its folder are linked into it.

find_library(cmocka_LIBRARY cmocka)
if(NOT cmocka_LIBRARY)
  return()
endif()

add_custom_target(c-tests)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "/test_|/" "_" name ${source})
  string(REGEX REPLACE "\\.c$" "" name ${name})
  cmake_path(GET source PARENT_PATH area)
  file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")

  add_executable(${name} EXCLUDE_FROM_ALL ${source} support.c ${helpers})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE tercet_library ${cmocka_LIBRARY})
  add_dependencies(c-tests ${name})
  add_test(NAME ${name} COMMAND ${name})
endforeach()
