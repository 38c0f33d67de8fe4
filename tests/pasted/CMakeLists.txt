# An application that knows nothing of cipherbench but the output of `tune`, which is in TUNED.
cmake_minimum_required(VERSION 3.20)
set(CONF_FILE ${TUNED}/prj.conf)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(pasted)

include(${TUNED}/tuned.cmake)
target_sources(app PRIVATE main.c ${TUNED}/example.c)
