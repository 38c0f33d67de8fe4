/* Mbed TLS 4's configuration, with the algorithms and the options that psa has in 3.6. */

#ifndef CIPHERBENCH_PSA_4_H_
#define CIPHERBENCH_PSA_4_H_

#include <cipherbench/narrowing.h>

#if CB_WANTS(AES)
#define PSA_WANT_KEY_TYPE_AES 1
#endif
#if CB_WANTS(ARIA)
#define PSA_WANT_KEY_TYPE_ARIA 1
#endif
#if CB_WANTS(CAMELLIA)
#define PSA_WANT_KEY_TYPE_CAMELLIA 1
#endif
#if CB_WANTS(CHACHA20)
#define PSA_WANT_KEY_TYPE_CHACHA20     1
#define PSA_WANT_ALG_CHACHA20_POLY1305 1
#endif
#if CB_WANTS_SHA(256)
#define PSA_WANT_ALG_SHA_256 1
#endif
#if CB_WANTS_SHA(384)
#define PSA_WANT_ALG_SHA_384 1
#endif
#if CB_WANTS_SHA(512)
#define PSA_WANT_ALG_SHA_512 1
#endif
#if CB_WANTS(HMAC) || CB_WANTS(HKDF)
#define PSA_WANT_KEY_TYPE_HMAC 1
#define PSA_WANT_ALG_HMAC      1
#endif
#if CB_WANTS(HKDF)
#define PSA_WANT_ALG_HKDF 1
#endif

/* ECB brings the cipher layer, which GCM and CCM go through in 3.6 too. */
#if CB_WANTS(ECB) || CB_WANTS(GCM) || CB_WANTS(CCM)
#define PSA_WANT_ALG_ECB_NO_PADDING 1
#endif
#if CB_WANTS(CBC)
#define PSA_WANT_ALG_CBC_NO_PADDING 1
#endif
#if CB_WANTS(CTR)
#define PSA_WANT_ALG_CTR 1
#endif
#if CB_WANTS(CFB)
#define PSA_WANT_ALG_CFB 1
#endif
#if CB_WANTS(OFB)
#define PSA_WANT_ALG_OFB 1
#endif
#if CB_WANTS(GCM)
#define PSA_WANT_ALG_GCM 1
#endif
#if CB_WANTS(CCM)
#define PSA_WANT_ALG_CCM 1
#endif
#if CB_WANTS(CMAC)
#define PSA_WANT_ALG_CMAC 1
#endif

#define MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG

/* Where Zephyr's module is the library, Kconfig sets these. */
#ifndef MBEDTLS_PSA_CRYPTO_C
#define MBEDTLS_PSA_CRYPTO_C
#define MBEDTLS_PSA_ASSUME_EXCLUSIVE_BUFFERS
#define MBEDTLS_PSA_STATIC_KEY_SLOTS
#ifndef MBEDTLS_PSA_KEY_SLOT_COUNT
#define MBEDTLS_PSA_KEY_SLOT_COUNT 16
#endif
#endif

#endif
