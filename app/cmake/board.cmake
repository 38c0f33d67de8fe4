# Has Zephyr read modules/modules.cmake, with a board's settings. Include this before
# find_package(Zephyr), where sysbuild has not yet said which board it is.
list(APPEND MODULE_EXT_ROOT ${CMAKE_CURRENT_LIST_DIR})
