# Adds the harness to the target `app`.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH CIPHERBENCH_APP_DIR)

# A warning stops only the project's own tests: a user's compiler may be newer than any they have met.
set(CIPHERBENCH_WARNINGS -Wall -Wextra)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  # Clang counts the inline helpers that a macro defines for all its users. GCC finds the others.
  list(APPEND CIPHERBENCH_WARNINGS -Wno-unused-function)
endif()
if("$ENV{CIPHERBENCH_WERROR}")
  list(APPEND CIPHERBENCH_WARNINGS -Werror)
elseif(CONFIG_COMPILER_WARNINGS_AS_ERRORS)
  # Twister turns that on in every build.
  zephyr_compile_options(-Wno-error)
endif()

# Adds sources of our own.
function(cipherbench_sources)
  target_sources(app PRIVATE ${ARGN})
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${CIPHERBENCH_WARNINGS})
endfunction()

file(GLOB harness_sources CONFIGURE_DEPENDS ${CIPHERBENCH_APP_DIR}/src/harness/*.c
  ${CIPHERBENCH_APP_DIR}/src/kinds/*.c ${CIPHERBENCH_APP_DIR}/src/arch/*.c
)
cipherbench_sources(${harness_sources})
target_include_directories(app PRIVATE ${CIPHERBENCH_APP_DIR}/include ${CIPHERBENCH_APP_DIR}/src)

# These run between samples, over every byte, and are most of an emulated run's own cost.
set_property(SOURCE ${CIPHERBENCH_APP_DIR}/src/harness/crc32.c ${CIPHERBENCH_APP_DIR}/src/harness/guard.c
  ${CIPHERBENCH_APP_DIR}/src/harness/input.c APPEND PROPERTY COMPILE_OPTIONS -O2
)
