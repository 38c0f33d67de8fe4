/*
 * What stands under Mbed TLS's AES in this build. One file for each kind of engine defines the
 * library's hooks: mbedtls_aes_setkey_enc(), mbedtls_internal_aes_encrypt() and the two for
 * decryption. Any thread or interrupt may call them, and what the engine lacks runs in software.
 */

#ifndef CIPHERBENCH_MBEDTLS_HW_ENGINE_H_
#define CIPHERBENCH_MBEDTLS_HW_ENGINE_H_

#include <stdbool.h>

#include <mbedtls/aes.h>
#include <mbedtls/error.h>

#define ENGINE_FAILED MBEDTLS_ERR_PLATFORM_HW_ACCEL_FAILED

/* The library's own four functions, from software_aes.c. */
int software_aes_setkey_enc(mbedtls_aes_context *context, const unsigned char *key,
			    unsigned int key_bits);
int software_aes_setkey_dec(mbedtls_aes_context *context, const unsigned char *key,
			    unsigned int key_bits);
int software_aes_encrypt(mbedtls_aes_context *context, const unsigned char in[16],
			 unsigned char out[16]);
int software_aes_decrypt(mbedtls_aes_context *context, const unsigned char in[16],
			 unsigned char out[16]);

/* A context whose key is for the engine has no rounds, and the key in the place of round keys. */
#define ROUNDS(context)     ((context)->MBEDTLS_PRIVATE(nr))
#define ROUND_KEYS(context) ((void *)(context)->MBEDTLS_PRIVATE(buf))

/* The nRF52's engine needs no driver, and is the only one that the bare runtime has. */
#if defined(CONFIG_DT_HAS_NORDIC_NRF_ECB_ENABLED) || !defined(__ZEPHYR__)
#define BY_REGISTERS 1
#define ENGINE_FLAGS CB_ENGINE

static inline bool engine_lacks(unsigned int key_bits, bool decrypts)
{
	return key_bits != 128 || decrypts;
}

static inline void engine_release(void)
{
}
#else
#define BY_REGISTERS 0

#include "../zephyr-driver/device.h"

/* Whether the driver has refused such a key. */
bool engine_lacks(unsigned int key_bits, bool decrypts);

/* Gives up the driver's session. mbedtls_aes_free() has no hook from which to do that. */
void engine_release(void);
#endif

#endif
