set(mbedtls_macros CB_MBEDTLS_HW)
include(${folder}/../mbedtls/library.cmake)
