# A board's settings for Zephyr. Include this before find_package(Zephyr).
#
# They are board.conf and board.overlay in CIPHERBENCH_BOARD_DIR. By default that is the folder
# under boards/ with the board's name, as in nrf52840dk_nrf52840, with or without its SoC.
# A board's Renode variant takes the same ones, so that the two images are the same.

if(NOT DEFINED BOARD)
  set(BOARD $ENV{BOARD})
endif()
string(REGEX REPLACE "/renode$" "" target "${BOARD}")
string(REGEX REPLACE "[/@].*" "" board_alone "${target}")
string(REPLACE "/" "_" target "${target}")
set(board_folders ${CIPHERBENCH_BOARD_DIR})
if(NOT board_folders)
  set(board_folders ${board_alone} ${target})
  list(REMOVE_DUPLICATES board_folders)
  list(TRANSFORM board_folders PREPEND ${CMAKE_CURRENT_LIST_DIR}/../../boards/)
endif()
foreach(folder IN LISTS board_folders)
  if(EXISTS ${folder}/board.conf)
    list(PREPEND EXTRA_CONF_FILE ${folder}/board.conf)
  endif()
  if(EXISTS ${folder}/board.overlay)
    list(PREPEND EXTRA_DTC_OVERLAY_FILE ${folder}/board.overlay)
  endif()
  # A folder may also hold Zephyr's own definition of the board.
  if(CIPHERBENCH_BOARD_DIR AND IS_DIRECTORY ${folder}/boards)
    list(APPEND BOARD_ROOT ${folder})
  endif()
endforeach()
