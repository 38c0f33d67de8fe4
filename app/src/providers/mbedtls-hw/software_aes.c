/*
 * Mbed TLS's own AES, for what the engine lacks. A hook takes the library's function out of its
 * build, so this compiles the file once more: with no hooks and no modes, under other names.
 */

#include <mbedtls/build_info.h>

#undef MBEDTLS_AES_SETKEY_ENC_ALT
#undef MBEDTLS_AES_SETKEY_DEC_ALT
#undef MBEDTLS_AES_ENCRYPT_ALT
#undef MBEDTLS_AES_DECRYPT_ALT
#undef MBEDTLS_CIPHER_MODE_CBC
#undef MBEDTLS_CIPHER_MODE_CFB
#undef MBEDTLS_CIPHER_MODE_CTR
#undef MBEDTLS_CIPHER_MODE_OFB
#undef MBEDTLS_CIPHER_MODE_XTS
#undef MBEDTLS_SELF_TEST

/* Every application links these tables, and few read them. */
#ifndef MBEDTLS_AES_FEWER_TABLES
#define MBEDTLS_AES_FEWER_TABLES
#endif

#define mbedtls_aes_init             software_aes_init
#define mbedtls_aes_free             software_aes_free
#define mbedtls_aes_setkey_enc       software_aes_setkey_enc
#define mbedtls_aes_setkey_dec       software_aes_setkey_dec
#define mbedtls_aes_crypt_ecb        software_aes_crypt_ecb
#define mbedtls_internal_aes_encrypt software_aes_encrypt
#define mbedtls_internal_aes_decrypt software_aes_decrypt

#include <../library/aes.c>
