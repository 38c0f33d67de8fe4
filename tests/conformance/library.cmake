# Built as a user's provider folder, on any port. The driver then starts in the engine's place.
if(COMMAND zephyr_link_libraries)
  zephyr_link_libraries(-Wl,--wrap=cb_engine_start)
else()
  target_link_options(app PRIVATE LINKER:--wrap=cb_engine_start)
endif()
cipherbench_export(__wrap_cb_engine_start)
set_property(SOURCE ${provider_sources} APPEND PROPERTY COMPILE_OPTIONS ${CIPHERBENCH_WARNINGS})
