# Clang compiles the bare port. GCC's picolibc, libgcc and linker stay, so that only the compiler
# differs between two runs. Include this before project().

find_program(CIPHERBENCH_LINKER ${CROSS_COMPILE}gcc REQUIRED)
set(triple ${CIPHERBENCH_ARCHITECTURE}-none-eabi)
if(CIPHERBENCH_ARCHITECTURE STREQUAL riscv)
  set(triple riscv32-unknown-elf)
endif()
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER ${CIPHERBENCH_CLANG})
  set(CMAKE_${language}_COMPILER_TARGET ${triple})
endforeach()
foreach(tool ar ranlib objcopy objdump)
  string(TOUPPER ${tool} name)
  find_program(CMAKE_${name} ${CROSS_COMPILE}${tool} REQUIRED)
endforeach()

# Call this after project(), with port_flags set.
macro(cipherbench_use_gcc_libraries)
  set(CMAKE_C_LINK_EXECUTABLE
    "\"${CIPHERBENCH_LINKER}\" <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>"
  )
  foreach(language C CXX)
    string(REPLACE CXX c++ name ${language})
    string(TOLOWER ${name} name)
    execute_process(COMMAND ${CIPHERBENCH_LINKER} --specs=picolibc.specs ${CIPHERBENCH_CORE_FLAGS}
      -x${name} -E -v ${CMAKE_CURRENT_SOURCE_DIR}/board.h OUTPUT_QUIET ERROR_VARIABLE said
    )
    string(REGEX MATCH "<\\.\\.\\.> search starts here:\n (.*)\nEnd of search" said "${said}")
    string(REPLACE "\n " ";" folders "${CMAKE_MATCH_1}")
    foreach(folder IN LISTS folders)
      # Clang has its own copies of the compiler's headers, such as stddef.h.
      if(NOT EXISTS ${folder}/stdint-gcc.h AND NOT folder MATCHES "include-fixed$")
        add_compile_options("$<$<COMPILE_LANGUAGE:${language}>:-isystem${folder}>")
      endif()
    endforeach()
  endforeach()
  add_compile_options(-nostdlibinc -Qunused-arguments)
  # Before 17, Clang takes these two for part of the base set, and refuses their names.
  if(CMAKE_C_COMPILER_VERSION VERSION_LESS 17)
    list(TRANSFORM port_flags REPLACE "_zicsr|_zifencei" "")
  endif()
  if(CIPHERBENCH_ARCHITECTURE STREQUAL arm)
    # As GCC does for this target. The C library was built so.
    list(APPEND port_flags -fshort-enums)
  endif()
endmacro()
