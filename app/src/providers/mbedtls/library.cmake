# Mbed TLS 3.6. The psa and mbedtls-hw folders build it with this too, each with macros of its own.

set(names aes aria block_cipher camellia ccm chacha20 chachapoly cipher cipher_wrap cmac
  constant_time des gcm platform_util poly1305 sha256 ${mbedtls_more_names}
)
list(TRANSFORM names REPLACE ".+" "library/\\0.c")

if(CIPHERBENCH_RUNTIME STREQUAL zephyr AND NOT library_dir)
  if(NOT TARGET mbedTLS)
    set(absent "CONFIG_MBEDTLS is off, or the workspace has no mbedtls module")
    return()
  endif()
  # Zephyr's module, with the settings that Kconfig gives it, and then ours.
  set(library_dir ${ZEPHYR_MBEDTLS_MODULE_DIR})
  cipherbench_module_origin(${library_dir})
  set(configuration MBEDTLS_USER_CONFIG_FILE="cipherbench_mbedtls.h" LINK mbedTLS)
else()
  set(configuration MBEDTLS_CONFIG_FILE="cipherbench_mbedtls.h")
endif()
if(EXISTS "${library_dir}/library/aes.c"
    AND NOT EXISTS "${library_dir}/library/psa_crypto_driver_wrappers.h")
  message(FATAL_ERROR "error: ${library_dir} lacks its generated files. Run `make generated_files` there.")
endif()
cipherbench_library(mbedtls SOURCES ${names} INCLUDES include ${CMAKE_CURRENT_LIST_DIR}
  DEFINES ${mbedtls_macros} ${configuration}
)
