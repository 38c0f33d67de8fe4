# The desktop port: a process that speaks the protocol on its standard streams.
cmake_minimum_required(VERSION 3.20)
project(cipherbench C ASM)

find_program(CIPHERBENCH_CXX NAMES $ENV{CXX} c++ g++)
if(CIPHERBENCH_CXX)
  enable_language(CXX)
endif()

# Links the distribution's library, for a library.cmake.
macro(cipherbench_system_library)
  find_package(PkgConfig REQUIRED)
  # CMake remembers where it found a library, even when pkg-config has since named another.
  get_cmake_property(remembered CACHE_VARIABLES)
  list(FILTER remembered INCLUDE REGEX "^pkgcfg_lib_${symbol}_")
  foreach(variable IN LISTS remembered)
    unset(${variable} CACHE)
  endforeach()
  pkg_check_modules(${symbol} REQUIRED IMPORTED_TARGET ${package})
  target_link_libraries(app PRIVATE PkgConfig::${symbol})
  set(origin "the system's shared library")
endmacro()

set(CIPHERBENCH_RUNTIME desktop)
set(CIPHERBENCH_BOARD desktop)
set(CIPHERBENCH_OPT -O2 CACHE STRING "")
set(CONFIG_CIPHERBENCH_PIECE_BYTES 1048576 CACHE STRING "")
set(CONFIG_CIPHERBENCH_CONTEXT_BYTES 262144 CACHE STRING "")

set(port_flags -fno-strict-aliasing)
add_executable(app)
target_compile_definitions(app PRIVATE CB_BATCHES=1)
include(../../../cmake/standalone.cmake)

cipherbench_sources(batch.c counters.c main.c)
