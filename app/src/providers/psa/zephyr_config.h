/*
 * Read before each file where Zephyr's module is Mbed TLS 4: the configuration that Kconfig and a
 * user's header give, and then the algorithms of this build.
 */

#include TF_PSA_CRYPTO_CONFIG_FILE
#undef TF_PSA_CRYPTO_CONFIG_FILE
#define TF_PSA_CRYPTO_CONFIG_FILE "cipherbench_psa_4.h"

#ifdef TF_PSA_CRYPTO_USER_CONFIG_FILE
#include TF_PSA_CRYPTO_USER_CONFIG_FILE
#undef TF_PSA_CRYPTO_USER_CONFIG_FILE
#endif

/* Kconfig has these on so that their options can be set. */
#undef PSA_WANT_KEY_TYPE_AES
#undef PSA_WANT_ALG_SHA_256

/* The source of random bytes is the provider's own, on every board. */
#undef MBEDTLS_CTR_DRBG_C
#undef MBEDTLS_PSA_DRIVER_GET_ENTROPY
#ifdef MBEDTLS_HMAC_DRBG_C
#undef MBEDTLS_HMAC_DRBG_C
/* Kconfig brings this with it, and it does not compile in a build without a hash. */
#undef MBEDTLS_MD_C
#endif

/* The C library's heap. Zephyr sets up the library's own only for the copy that it links. */
#undef MBEDTLS_MEMORY_BUFFER_ALLOC_C
#undef MBEDTLS_MEMORY_DEBUG
#undef MBEDTLS_PLATFORM_MEMORY
