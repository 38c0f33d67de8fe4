# What the bare and desktop ports share, in place of Zephyr's build system. Before including this,
# a port sets CIPHERBENCH_RUNTIME, CIPHERBENCH_BOARD and port_flags, and adds the executable `app`.

set(CIPHERBENCH_OPT -Os CACHE STRING "The optimisation level of every library")
set(CONFIG_CIPHERBENCH_BOOT_CASES "*/aes-128/*" CACHE STRING "")
foreach(kind C CXX A LD)
  separate_arguments(extra_${kind} NATIVE_COMMAND "${EXTRA_${kind}FLAGS}")
endforeach()
set(flags ${CIPHERBENCH_OPT} ${port_flags} -ffunction-sections -fdata-sections)

add_library(cipherbench_flags INTERFACE)
# CMake drops an option that it has seen, which would break a pair such as `-include FILE`.
if(EXTRA_CFLAGS)
  set(extra_C "SHELL:${EXTRA_CFLAGS}")
endif()
target_compile_options(cipherbench_flags INTERFACE -g ${flags} ${extra_C}
  "$<$<COMPILE_LANGUAGE:CXX>:${extra_CXX}>" "$<$<COMPILE_LANGUAGE:ASM>:${extra_A}>"
)
target_link_libraries(app PRIVATE cipherbench_flags)

if(CIPHERBENCH_LINKER)
  # Another compiler links, and needs only to choose its libraries: by the core, and by -Os.
  separate_arguments(link_flags NATIVE_COMMAND "${EXTRA_CFLAGS}")
  list(PREPEND link_flags ${flags})
  list(FILTER link_flags INCLUDE REGEX "^-m(cpu=|arch=|abi=|float-abi=|fpu=|thumb$)|^-Os$")
else()
  set(link_flags ${flags} ${extra_C})
endif()
target_link_options(app PRIVATE ${link_flags}
  LINKER:--gc-sections,--print-memory-usage,--build-id=sha1,-Map=cipherbench.map
)
target_link_libraries(app PRIVATE ${extra_LD})
set_property(TARGET app PROPERTY OUTPUT_NAME cipherbench.elf)
target_compile_definitions(app PRIVATE
  CONFIG_CIPHERBENCH_PIECE_BYTES=${CONFIG_CIPHERBENCH_PIECE_BYTES}
  CONFIG_CIPHERBENCH_CONTEXT_BYTES=${CONFIG_CIPHERBENCH_CONTEXT_BYTES}
  CONFIG_CIPHERBENCH_BOOT_CASES="${CONFIG_CIPHERBENCH_BOOT_CASES}"
)

set(CIPHERBENCH_FLAGS_TARGET cipherbench_flags)
include(${CMAKE_CURRENT_LIST_DIR}/harness.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/providers.cmake)
