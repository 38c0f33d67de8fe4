zephyr_library()
zephyr_library_sources(cable.c)
zephyr_ld_options(-Wl,--wrap=z_impl_k_timer_start)
