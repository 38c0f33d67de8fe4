# Configured and never built. It makes Zephyr work out a board's Kconfig and devicetree, and how it
# would emulate the board, for host/cipherbench/firmware/configure/facts.py.
cmake_minimum_required(VERSION 3.20)

include(${CMAKE_CURRENT_LIST_DIR}/../cmake/board.cmake)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(facts)
file(TOUCH ${CMAKE_BINARY_DIR}/empty.c)
target_sources(app PRIVATE ${CMAKE_BINARY_DIR}/empty.c)
