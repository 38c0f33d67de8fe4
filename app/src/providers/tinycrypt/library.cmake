# TinyCrypt's Kconfig symbols left Zephyr in 4.3, so its module builds nothing by itself.
set(library_dir ${ZEPHYR_TINYCRYPT_MODULE_DIR})
cipherbench_module_origin(${library_dir})
set(names aes_decrypt aes_encrypt cbc_mode ccm_mode cmac_mode ctr_mode hmac sha256 utils)
list(TRANSFORM names REPLACE ".+" "lib/source/\\0.c")
cipherbench_library(tinycrypt SOURCES ${names} INCLUDES ${library_dir}/lib/include)
