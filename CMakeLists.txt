cmake_minimum_required(VERSION 3.25)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(tercet VERSION ${version} LANGUAGES C)

option(TERCET_WERROR "Treat warnings as errors" OFF)
option(TERCET_SANITIZE "Build with ASan and UBSan" OFF)
option(TERCET_PYTHON "Build the Python extension module" ON)
option(TERCET_TESTS "Define the C tests, where cmocka is installed" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  -Wno-unused-parameter -Wno-missing-field-initializers
  -ffp-contract=off -fno-strict-aliasing -ffunction-sections -fdata-sections)
add_link_options(LINKER:--as-needed LINKER:--gc-sections)
if(TERCET_WERROR)
  add_compile_options(-Werror)
endif()
if(TERCET_SANITIZE)
  add_compile_definitions(TERCET_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# The library: the core and the three wings.

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(tercet_library STATIC ${library_sources})
target_include_directories(tercet_library PUBLIC src)
target_compile_definitions(tercet_library PUBLIC TERCET_VERSION="${PROJECT_VERSION}")

find_package(Threads REQUIRED)
target_link_libraries(tercet_library PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})

function(require_library name header package)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE ${header})
  if(NOT ${name}_LIBRARY OR NOT ${name}_INCLUDE)
    message(FATAL_ERROR "lib${name} is missing: run `make setup`, or install ${package}")
  endif()
  target_include_directories(tercet_library SYSTEM PUBLIC ${${name}_INCLUDE})
  target_link_libraries(tercet_library PUBLIC ${${name}_LIBRARY})
endfunction()

require_library(cbor cbor.h libcbor-dev)
require_library(gmp gmp.h libgmp-dev)
require_library(nettle nettle/sha3.h nettle-dev)
require_library(secp256k1 secp256k1.h libsecp256k1-dev)
require_library(sodium sodium.h libsodium-dev)
require_library(unistring unistr.h libunistring-dev)
require_library(yajl yajl/yajl_parse.h libyajl-dev)

find_library(blst_LIBRARY blst)
find_path(blst_INCLUDE blst.h)
if(blst_LIBRARY AND blst_INCLUDE)
  target_compile_definitions(tercet_library PUBLIC TERCET_HAVE_BLST)
  target_include_directories(tercet_library SYSTEM PUBLIC ${blst_INCLUDE})
  target_link_libraries(tercet_library PUBLIC ${blst_LIBRARY})
else()
  message(STATUS "blst was not found: BLS12-381 builtins will say what to install")
endif()

# The program.

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(tercet ${program_sources})
target_link_libraries(tercet PRIVATE tercet_library)
set_target_properties(tercet PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  install(TARGETS tercet DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS tercet)
endif()

# The programs behind benchmarks and conformance runs, each made of one file.

add_custom_target(drivers)
file(GLOB driver_sources CONFIGURE_DEPENDS bench/*.c conformance/*.c)
foreach(source IN LISTS driver_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE tercet_library)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
  add_dependencies(drivers ${name})
endforeach()

if(TERCET_PYTHON)
  add_subdirectory(python)
endif()
if(TERCET_TESTS)
  enable_testing()
  add_subdirectory(tests/c)
endif()
