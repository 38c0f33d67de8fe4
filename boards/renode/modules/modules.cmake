# Zephyr reads this before it looks at the board. A variant would need a devicetree and settings of
# its own, so a Renode variant is given those of its plain board.
function(cipherbench_use_plain_board)
  zephyr_get(target VAR BOARD)
  if(target MATCHES "^([^/@]+)[^/]*/([^/]*)/renode$")
    set(stem ${ZEPHYR_BASE}/boards/*/${CMAKE_MATCH_1}/${CMAKE_MATCH_1})
    file(GLOB plain_dts ${stem}.dts ${stem}_${CMAKE_MATCH_2}.dts)
    file(GLOB plain_defconfig ${stem}_defconfig ${stem}_${CMAKE_MATCH_2}_defconfig)
    set(DTS_SOURCE ${plain_dts} PARENT_SCOPE)
    set(BOARD_DEFCONFIG ${plain_defconfig} PARENT_SCOPE)
  endif()
endfunction()

cipherbench_use_plain_board()
