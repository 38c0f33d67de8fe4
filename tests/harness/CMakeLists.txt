cmake_minimum_required(VERSION 3.20)

# One Twister command may also build for Arm, and give that toolchain's system root to every build.
unset(SYSROOT_DIR CACHE)

find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(cipherbench_harness_tests)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../)
set(CIPHERBENCH_BOARD test)
set(CIPHERBENCH_FLAGS_TARGET zephyr_interface)
set(CIPHERBENCH_PROVIDER_DIRS ${root}examples/my-aes ${root}tests/planted/answers)
include(${root}app/cmake/harness.cmake)
include(${root}app/cmake/providers.cmake)

file(GLOB sources src/*.c)
cipherbench_sources(${sources})
target_compile_definitions(app PRIVATE
  CONFIG_CIPHERBENCH_PIECE_BYTES=512
  CONFIG_CIPHERBENCH_CONTEXT_BYTES=1024
  CONFIG_CIPHERBENCH_BOOT_CASES="my-aes/*"
)
