zephyr_library()
zephyr_library_sources(cable.c)
