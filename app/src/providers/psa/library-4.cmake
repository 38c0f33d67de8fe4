# Mbed TLS 4, whose cryptography is the TF-PSA-Crypto library inside it.

# Zephyr's module, as Kconfig configures it. tfpsacrypto is the target that the library documents.
if(CIPHERBENCH_RUNTIME STREQUAL zephyr AND NOT library_dir)
  if(NOT TARGET tfpsacrypto OR NOT CONFIG_MBEDTLS_PSA_CRYPTO_C)
    set(absent "Zephyr does not build Mbed TLS's PSA Crypto here: CONFIG_MBEDTLS_PSA_CRYPTO_C is off")
    return()
  endif()
  set(library_dir ${ZEPHYR_TF_PSA_CRYPTO_MODULE_DIR})
  cipherbench_module_origin(${library_dir})
  cipherbench_library_of(tfpsacrypto
    INCLUDES ${folder} DEFINES CB_MBEDTLS_PSA HEADERS ${folder}/zephyr_config.h
  )
  return()
endif()

# An installed copy has its own configuration, and is built for the desktop.
file(GLOB installed ${library_dir}/lib*/libtfpsacrypto.a)
if(installed)
  if(CIPHERBENCH_RUNTIME STREQUAL desktop)
    list(GET installed 0 installed)
    cipherbench_library(psa ARCHIVES ${installed} INCLUDES include DEFINES CB_MBEDTLS_PSA)
  else()
    set(absent "${library_dir} is Mbed TLS built for the desktop. Give a source tree")
  endif()
  return()
endif()

# 4.0 has only the first two folders. A file that is not configured compiles to nothing.
set(crypto ${library_dir}/tf-psa-crypto)
set(sources)
set(includes include ${crypto}/include ${crypto}/drivers/builtin/include ${crypto}/dispatch/include
  ${folder}
)
foreach(part core drivers/builtin/src dispatch extras platform utilities)
  file(GLOB files ${crypto}/${part}/*.c)
  list(APPEND sources ${files})
  list(APPEND includes ${crypto}/${part})
endforeach()
if(NOT sources MATCHES "psa_crypto_driver_wrappers_no_static")
  message(FATAL_ERROR "error: ${crypto} lacks its sources or its generated files. "
    "The release's archive has both."
  )
endif()
cipherbench_library(psa SOURCES ${sources} INCLUDES ${includes}
  DEFINES CB_MBEDTLS_PSA TF_PSA_CRYPTO_CONFIG_FILE="cipherbench_psa_4.h"
    MBEDTLS_CONFIG_FILE="cipherbench_psa_4.h"
)
