# The bare port. The host tool gives it these, from the entries of a board and its chip:
#
#   CIPHERBENCH_BOARD, CIPHERBENCH_ARCHITECTURE   the board's name; arm or riscv
#   CIPHERBENCH_CORE_FLAGS                        the compiler flags that choose the core
#   CIPHERBENCH_BOARD_SOURCES, _DEFINES           the board's files, and macros for the port
#   CIPHERBENCH_MEMORY                            the link script's symbols, each NAME=VALUE
#   CIPHERBENCH_LINK_SCRIPT                       if image.ld will not do
#   CROSS_COMPILE, CIPHERBENCH_CLANG              GCC's prefix; Clang, if that is to compile
cmake_minimum_required(VERSION 3.20)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER_WORKS ON)
set(CMAKE_CXX_COMPILER_WORKS ON)
if(CIPHERBENCH_CLANG)
  include(../../../cmake/clang.cmake)
else()
  set(CMAKE_C_COMPILER ${CROSS_COMPILE}gcc)
  set(CMAKE_CXX_COMPILER ${CROSS_COMPILE}g++)
  set(CMAKE_ASM_COMPILER ${CROSS_COMPILE}gcc)
endif()
project(cipherbench C CXX ASM)

set(CIPHERBENCH_RUNTIME bare)
set(CIPHERBENCH_LINK_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/image.ld CACHE FILEPATH "")
set(CONFIG_CIPHERBENCH_PIECE_BYTES 16384 CACHE STRING "")
set(CONFIG_CIPHERBENCH_CONTEXT_BYTES 20480 CACHE STRING "")
set(CONFIG_MAIN_STACK_SIZE 8192 CACHE STRING "")
set(CONFIG_CIPHERBENCH_WATCHDOG y CACHE STRING "")

# GCC 12 crashes on the constant 2048 if a 32-bit RISC-V core has Zbs.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 13)
  list(TRANSFORM CIPHERBENCH_CORE_FLAGS REPLACE "^(-march=rv32.*)_zbs" "\\1")
endif()

# The flags with which Zephyr 4.3 shapes code, so that a library comes out the same on both ports.
set(port_flags ${CIPHERBENCH_CORE_FLAGS} -fno-strict-aliasing -fno-common -fno-pic -fno-pie
  -fno-asynchronous-unwind-tables
)
if(CIPHERBENCH_CLANG)
  cipherbench_use_gcc_libraries()
else()
  list(APPEND port_flags -fno-reorder-functions -fno-defer-pop)
  add_compile_options(--specs=picolibc.specs)
endif()
if(CIPHERBENCH_ARCHITECTURE STREQUAL riscv)
  # From DWARF 5, addr2line 2.40 names the wrong file for code in an included one.
  add_compile_options(-gdwarf-4)
endif()
add_executable(app)
target_compile_definitions(app PRIVATE CB_RETAINED_SECTION=".noinit" ${CIPHERBENCH_BOARD_DEFINES})
if(CONFIG_CIPHERBENCH_WATCHDOG)
  target_compile_definitions(app PRIVATE CONFIG_CIPHERBENCH_WATCHDOG)
endif()
include(../../../cmake/standalone.cmake)

cipherbench_sources(main.c ${CIPHERBENCH_BOARD_SOURCES})
if(CIPHERBENCH_ARCHITECTURE STREQUAL riscv)
  include(../../../cmake/multilib.cmake)
  cipherbench_choose_multilib(${CIPHERBENCH_CORE_FLAGS})
  target_link_libraries(app PRIVATE ${multilib_flags})
endif()
if(-mstrict-align IN_LIST CIPHERBENCH_CORE_FLAGS)
  # Debian's GCC 15 has a second C library for -Os. The first makes misaligned loads, which trap.
  target_link_options(app PRIVATE -Os)
endif()
target_include_directories(app PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

list(TRANSFORM CIPHERBENCH_MEMORY PREPEND -Wl,--defsym=)
set(port ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TARGET app PROPERTY LINK_DEPENDS
  ${CIPHERBENCH_LINK_SCRIPT} ${port}/constants.ld ${port}/ram.ld
)
target_link_options(app PRIVATE --specs=picolibc.specs -nostartfiles ${CIPHERBENCH_MEMORY}
  -Wl,--defsym=cb_stack_bytes=${CONFIG_MAIN_STACK_SIZE} -L${port} -T${CIPHERBENCH_LINK_SCRIPT}
  -Wl,-z,noexecstack
)
add_custom_command(TARGET app POST_BUILD
  COMMAND ${CMAKE_OBJCOPY} -O binary cipherbench.elf cipherbench.bin
  COMMAND ${CMAKE_OBJCOPY} -O ihex cipherbench.elf cipherbench.hex
)
