# Mbed TLS 4, whose cryptography is the TF-PSA-Crypto library inside it.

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
set(sources)
set(includes include tf-psa-crypto/include tf-psa-crypto/drivers/builtin/include ${folder})
foreach(part core drivers/builtin/src dispatch extras platform utilities)
  file(GLOB files ${library_dir}/tf-psa-crypto/${part}/*.c)
  list(APPEND sources ${files})
  list(APPEND includes tf-psa-crypto/${part})
endforeach()
if(NOT sources MATCHES "psa_crypto_driver_wrappers_no_static")
  message(FATAL_ERROR "error: ${library_dir}/tf-psa-crypto lacks its sources or its generated files. "
    "The release's archive has both."
  )
endif()
cipherbench_library(psa SOURCES ${sources} INCLUDES ${includes}
  DEFINES CB_MBEDTLS_PSA TF_PSA_CRYPTO_CONFIG_FILE="cipherbench_psa_4.h"
    MBEDTLS_CONFIG_FILE="cipherbench_psa_4.h"
)
