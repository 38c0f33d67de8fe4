/*
 * What stands under Mbed TLS's AES in this build. One file for each kind of engine defines these,
 * and the library's hooks: mbedtls_aes_setkey_enc(), mbedtls_internal_aes_encrypt() and the two
 * for decryption.
 */

#ifndef CIPHERBENCH_MBEDTLS_HW_ENGINE_H_
#define CIPHERBENCH_MBEDTLS_HW_ENGINE_H_

#include <mbedtls/aes.h>
#include <mbedtls/error.h>

/* What a hook returns for a key size or a direction that the engine lacks. */
#define ENGINE_LACKS  MBEDTLS_ERR_PLATFORM_FEATURE_UNSUPPORTED
#define ENGINE_FAILED MBEDTLS_ERR_PLATFORM_HW_ACCEL_FAILED

/* The nRF52's engine needs no driver, and is the only one that the bare runtime has. */
#if defined(CONFIG_DT_HAS_NORDIC_NRF_ECB_ENABLED) || !defined(__ZEPHYR__)
#define BY_REGISTERS 1
#define ENGINE_FLAGS CB_ENGINE

static inline void engine_release(void)
{
}
#else
#define BY_REGISTERS 0

#include "../zephyr-driver/device.h"

/* Gives up the driver's session. mbedtls_aes_free() has no hook from which to do that. */
void engine_release(void);
#endif

#endif
