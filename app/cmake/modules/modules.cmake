# A board's settings for Zephyr, which reads this file before it looks at the board.
#
# They are board.conf and board.overlay in CIPHERBENCH_BOARD_DIR. By default that is the folder
# under boards/ with the board's name, as in nrf52840dk_nrf52840, with or without its SoC.
# A board's Renode variant takes the same ones, so that the two images are the same.

function(cipherbench_board_settings)
  zephyr_get(target VAR BOARD)
  zephyr_get(own VAR CIPHERBENCH_BOARD_DIR)
  string(REGEX REPLACE "/renode$" "" target "${target}")
  string(REGEX REPLACE "[/@].*" "" board_alone "${target}")
  string(REPLACE "/" "_" target "${target}")
  set(folders ${own})
  if(NOT own)
    set(folders ${board_alone} ${target})
    list(REMOVE_DUPLICATES folders)
    list(TRANSFORM folders PREPEND ${CMAKE_CURRENT_LIST_DIR}/../../../boards/)
  endif()
  foreach(folder IN LISTS folders)
    if(EXISTS ${folder}/board.conf)
      list(PREPEND EXTRA_CONF_FILE ${folder}/board.conf)
    endif()
    if(EXISTS ${folder}/board.overlay)
      list(PREPEND EXTRA_DTC_OVERLAY_FILE ${folder}/board.overlay)
    endif()
    # A folder may also hold Zephyr's own definition of the board.
    if(own AND IS_DIRECTORY ${folder}/boards)
      list(APPEND BOARD_ROOT ${folder})
    endif()
  endforeach()
  foreach(name EXTRA_CONF_FILE EXTRA_DTC_OVERLAY_FILE BOARD_ROOT)
    set(${name} ${${name}} PARENT_SCOPE)
  endforeach()
endfunction()

cipherbench_board_settings()
