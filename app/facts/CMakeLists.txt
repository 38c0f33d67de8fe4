# Configured and never built. It makes Zephyr work out a board's Kconfig and devicetree, and how it
# would emulate the board, for host/cipherbench/firmware/facts.py.
cmake_minimum_required(VERSION 3.20)

include(${CMAKE_CURRENT_LIST_DIR}/../cmake/board.cmake)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(facts)
target_sources(app PRIVATE ${ZEPHYR_BASE}/misc/empty_file.c)

file(WRITE ${CMAKE_BINARY_DIR}/emulation.txt "\
emulators=${SUPPORTED_EMU_PLATFORMS}
qemu_system=${QEMU_binary_suffix};${QEMU_ARCH};${ARCH}
qemu_arguments=${QEMU_FLAGS_${ARCH}}
qemu_other_images=${QEMU_KERNEL_OPTION}${QEMU_KERNEL_FILE}
renode_script=${RENODE_SCRIPT}
renode_uart=${RENODE_UART}
")
