# The extension module, and an importable copy of the package in <build>/python.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
if(native_sources)
Python_add_library(_native MODULE ${native_sources})
target_compile_definitions(_native PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(_native PRIVATE tercet_library)
set_target_properties(_native PROPERTIES SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY tercet)
endif()

if(SKBUILD)
  install(TARGETS _native DESTINATION tercet)
else()
  # Links, so that an edit to a Python file needs no build.
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tercet/[a-z]* tercet/_*.py*)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tercet)
  foreach(entry IN LISTS entries)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${CMAKE_CURRENT_BINARY_DIR}/${entry} SYMBOLIC)
  endforeach()
endif()
