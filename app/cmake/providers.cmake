# Adds the providers to the target `app`, and writes the table of their offers.
#
# A folder under src/providers is built if CIPHERBENCH_<FOLDER> is on, or its Kconfig symbol is.
#
#   CIPHERBENCH_<FOLDER>_DIR     the library's source tree, with _ORIGIN and _HASH for the results
#   CIPHERBENCH_PROVIDER_DIRS    more folders, from outside the project
#   CIPHERBENCH_OFFERS           a regular expression: only offers such as mbedtls_AES_CBC that
#                                match it are linked
#
# Every C and assembly file in a folder is compiled. Its library.cmake, if it has one, builds the
# library itself, and sees `folder`, `library_dir` and `provider_sources`.

# Builds a library's own sources with the same flags as every other, and links it. HEADERS are
# read before each of its files, and before the provider's.
function(cipherbench_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;INCLUDES;DEFINES;HEADERS")
  if(NOT IS_DIRECTORY "${library_dir}")
    message(FATAL_ERROR "${name} needs its source tree: set CIPHERBENCH_${symbol}_DIR")
  endif()
  list(TRANSFORM arg_SOURCES PREPEND ${library_dir}/ REGEX "^[^/][^:]")
  add_library(cipherbench_${name} STATIC ${arg_SOURCES})
  target_include_directories(cipherbench_${name} PRIVATE
    ${arg_INCLUDES} ${CIPHERBENCH_APP_DIR}/include
  )
  list(TRANSFORM arg_HEADERS PREPEND -include)
  # The hash makes any change to the tree a rebuild, whatever the files' dates say.
  target_compile_definitions(cipherbench_${name} PRIVATE ${arg_DEFINES} CB_SOURCE_HASH="${hash}")
  target_compile_options(cipherbench_${name} PRIVATE -w ${arg_HEADERS})
  target_link_libraries(cipherbench_${name} PRIVATE ${CIPHERBENCH_FLAGS_TARGET})
  if(TARGET zephyr_generated_headers)
    add_dependencies(cipherbench_${name} zephyr_generated_headers)
  endif()
  target_link_libraries(app PRIVATE cipherbench_${name})
  # Only this folder's files see the library's headers, since libraries share names such as aes.h.
  list(TRANSFORM arg_INCLUDES PREPEND -isystem)
  set_property(SOURCE ${provider_sources} APPEND PROPERTY COMPILE_OPTIONS
    ${arg_INCLUDES} ${arg_HEADERS}
  )
  set_property(SOURCE ${provider_sources} APPEND PROPERTY COMPILE_DEFINITIONS ${arg_DEFINES})
endfunction()

# Says that the library is the west module in `directory`, at its present commit.
macro(cipherbench_module_origin directory)
  set(origin "west module")
  if(EXISTS ${directory}/.git)
    execute_process(COMMAND git describe --always --dirty --abbrev=40 --exclude=*
      WORKING_DIRECTORY ${directory} OUTPUT_VARIABLE hash OUTPUT_STRIP_TRAILING_WHITESPACE
      ERROR_QUIET
    )
  endif()
  if(EXISTS ${directory}/.git/HEAD)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${directory}/.git/HEAD)
  endif()
endmacro()

function(cipherbench_add_folder folder symbol ours)
  file(GLOB provider_sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp ${folder}/*.[sS])
  set(library_dir "${CIPHERBENCH_${symbol}_DIR}")
  set(origin "${CIPHERBENCH_${symbol}_ORIGIN}")
  set(hash "${CIPHERBENCH_${symbol}_HASH}")
  include(${folder}/library.cmake OPTIONAL)
  if(ours)
    cipherbench_sources(${provider_sources})
  else()
    target_sources(app PRIVATE ${provider_sources})
  endif()
  set_property(SOURCE ${provider_sources} APPEND PROPERTY COMPILE_DEFINITIONS
    CB_ORIGIN="${origin}" CB_SOURCE_HASH="${hash}"
  )
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${provider_sources})
  set(space "[ \t\r\n]*")
  set(word "${space}([A-Za-z0-9_]+)${space}")
  foreach(source IN LISTS provider_sources)
    file(READ ${source} text)
    string(REGEX MATCHALL "\n[ \t]*CB_OFFER${space}\\(${word},${word},${word}," found "${text}")
    list(TRANSFORM found REPLACE ".*\\(${word},${word},${word}," "\\1_\\2_\\3")
    list(APPEND offers ${found})
  endforeach()
  set(offers ${offers} PARENT_SCOPE)
endfunction()

set(offers)
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES ON ${CIPHERBENCH_APP_DIR}/src/providers/*)
foreach(folder IN LISTS folders CIPHERBENCH_PROVIDER_DIRS)
  cmake_path(GET folder FILENAME name)
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  string(TOUPPER ${symbol} symbol)
  if(NOT folder IN_LIST folders)
    cipherbench_add_folder(${folder} OWN_${symbol} OFF)
  elseif(CIPHERBENCH_${symbol} OR CONFIG_CIPHERBENCH_${symbol})
    cipherbench_add_folder(${folder} ${symbol} ON)
  endif()
endforeach()

list(REMOVE_DUPLICATES offers)
if(CIPHERBENCH_OFFERS)
  list(FILTER offers INCLUDE REGEX "^(${CIPHERBENCH_OFFERS})$")
endif()
list(TRANSFORM offers REPLACE ".+" "extern const struct cb_offer cb_offer_\\0 WEAK@SEMICOLON@\n"
  OUTPUT_VARIABLE declarations
)
list(TRANSFORM offers REPLACE ".+_(.+)_(.+)"
  "#if CB_WANTS(\\1) && CB_WANTS(\\2)\n\t&cb_offer_\\0,\n#endif\n" OUTPUT_VARIABLE pointers
)
string(JOIN "" declarations ${declarations})
string(REPLACE "@SEMICOLON@" ";" declarations "${declarations}")
string(JOIN "" pointers ${pointers})

# The flags that shape code, without the paths of this machine.
set(options "$<TARGET_PROPERTY:${CIPHERBENCH_FLAGS_TARGET},INTERFACE_COMPILE_OPTIONS>")
set(options "$<FILTER:$<FILTER:${options},INCLUDE,^-[OmfD]>,EXCLUDE,prefix-map|diagnostics|[\"\\\\]>")
file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/offers_$<COMPILE_LANGUAGE>.c CONTENT
"#include <cipherbench/narrowing.h>
#include \"engine/port.h\"
#define WEAK __attribute__((weak))
${declarations}const struct cb_offer *const cb_offers[] = {\n${pointers}\tNULL};
const size_t cb_offer_count = sizeof(cb_offers) / sizeof(cb_offers[0]) - 1;
const char cb_board[] = \"${CIPHERBENCH_BOARD}\";
const char cb_flags[] = \"$<JOIN:${options}, >\";
")
target_sources(app PRIVATE ${CMAKE_BINARY_DIR}/offers_C.c)
