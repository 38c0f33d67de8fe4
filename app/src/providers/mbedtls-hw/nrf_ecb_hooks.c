/* Mbed TLS's hooks on the nRF52's ECB engine. */

#include "engine.h"

#if BY_REGISTERS

#include <string.h>

#include "../nrf-ecb/registers.h"

#ifdef MBEDTLS_AES_ONLY_128_BIT_KEY_LENGTH
#define LONGER_KEYS false
#else
#define LONGER_KEYS true
#endif

int mbedtls_aes_setkey_enc(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	struct ecb_data *data = ROUND_KEYS(context);

	if (engine_lacks(key_bits, false)) {
		return LONGER_KEYS ? software_aes_setkey_enc(context, key, key_bits)
				   : MBEDTLS_ERR_AES_INVALID_KEY_LENGTH;
	}
	ROUNDS(context) = 0;
	memcpy(data->key, key, sizeof(data->key));
	return 0;
}

int mbedtls_internal_aes_encrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	if (LONGER_KEYS && ROUNDS(context) != 0) {
		return software_aes_encrypt(context, in, out);
	}
	return ecb_encrypt(ROUND_KEYS(context), in, out) ? 0 : ENGINE_FAILED;
}

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
int mbedtls_aes_setkey_dec(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	return software_aes_setkey_dec(context, key, key_bits);
}

int mbedtls_internal_aes_decrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	return ROUNDS(context) != 0 ? software_aes_decrypt(context, in, out)
				    : MBEDTLS_ERR_AES_BAD_INPUT_DATA;
}
#endif

#endif
