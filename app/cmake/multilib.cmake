# Links the right C library on RISC-V with a distribution's GCC.
#
# That GCC picks its libraries by the exact -march, and one such as rv32ima_zicsr names none of them.
# It then falls back to its 64-bit ones. So the link names the richest that the core can run.

# Sets `multilib_flags` to what the link needs after these flags, which may be nothing.
function(cipherbench_choose_multilib)
  set(multilib_flags "" PARENT_SCOPE)
  set(gcc ${CMAKE_C_COMPILER})
  if(CIPHERBENCH_CLANG)
    set(gcc ${CIPHERBENCH_LINKER})
  endif()
  execute_process(COMMAND ${gcc} ${ARGN} -print-multi-directory
    OUTPUT_VARIABLE chosen OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT chosen STREQUAL "." OR NOT ARGN MATCHES "-march=(rv[0-9]+)([a-z]+)")
    return()
  endif()
  set(width ${CMAKE_MATCH_1})
  string(REPLACE "g" "imafd" extensions ${CMAKE_MATCH_2})
  string(REGEX MATCH "-mabi=[a-z0-9]+" abi "${ARGN}")
  string(SUBSTRING ${abi} 5 -1 abi_value)
  execute_process(COMMAND ${gcc} -print-multi-lib OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "@march=${width}[${extensions}]+@mabi${abi_value}\n" usable "${known}")
  set(best_score -1)
  foreach(entry IN LISTS usable)
    string(REGEX MATCH "${width}[a-z]+" architecture ${entry})
    # Multiplication matters more than atomics and compression together.
    string(REPLACE "m" "mmm" weighted ${architecture})
    string(LENGTH ${weighted} score)
    if(score GREATER best_score)
      set(best_score ${score})
      set(flags -misa-spec=2.2 -march=${architecture} ${abi})
    endif()
  endforeach()
  if(best_score GREATER 0)
    execute_process(COMMAND ${gcc} ${flags} -print-libgcc-file-name
      OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
    get_filename_component(folder ${libgcc} DIRECTORY)
    set(multilib_flags ${flags} -L${folder} PARENT_SCOPE)
  endif()
endfunction()

if(CONFIG_RISCV AND ZEPHYR_TOOLCHAIN_VARIANT STREQUAL "cross-compile")
  get_property(machine_flags TARGET zephyr_interface PROPERTY INTERFACE_COMPILE_OPTIONS)
  list(FILTER machine_flags INCLUDE REGEX "^-m")
  cipherbench_choose_multilib(${machine_flags})
  zephyr_link_libraries(${multilib_flags})
endif()
