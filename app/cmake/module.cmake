# Libraries that one of Zephyr's modules builds. The module says which files, and with what flags.

# Adds a target's files to the unit, each with the folders, macros and options that it has there,
# and so for the object libraries in it. The other arguments are for cipherbench_library().
function(cipherbench_library_of target)
  get_property(files TARGET ${target} PROPERTY SOURCES)
  get_property(top TARGET ${target} PROPERTY SOURCE_DIR)
  set(sources)
  foreach(file IN LISTS files)
    if(file MATCHES "^\\$<TARGET_OBJECTS:(.+)>$")
      cipherbench_library_of(${CMAKE_MATCH_1} ${ARGN})
    elseif(file MATCHES "\\.[csS]$")
      cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${top} NORMALIZE)
      list(APPEND sources ${file})
    endif()
  endforeach()
  if(NOT sources)
    return()
  endif()
  cipherbench_library(${target} SOURCES ${sources} ${ARGN})
  get_property(copies TARGET ${provider_target} PROPERTY CB_LIBRARIES)
  list(POP_BACK copies copy)
  set_property(TARGET ${provider_target} ${copy} PROPERTY CB_OWN_HEADERS OFF)
  # CMake reads Zephyr's macros once for a target, and would read them as `app` has them.
  target_compile_definitions(${provider_target} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    get_property(ours TARGET ${copy} PROPERTY ${property})
    set_property(TARGET ${copy} PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}> ${ours})
  endforeach()
endfunction()

# From 4.4 on, Zephyr gives Mbed TLS's headers and macros to every file of the build, where they
# would hide those of another copy. A target with CB_OWN_HEADERS gets them only if it links them.
function(cipherbench_withhold_mbedtls)
  get_property(links TARGET zephyr_interface PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM links REPLACE "^(mbedtls|mbedTLS|psa_crypto)[a-z_]*$"
    "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:CB_OWN_HEADERS>>>:\\0>"
  )
  set_property(TARGET zephyr_interface PROPERTY INTERFACE_LINK_LIBRARIES "${links}")
  set_property(TARGET app PROPERTY CB_OWN_HEADERS ON)
endfunction()

cipherbench_withhold_mbedtls()
