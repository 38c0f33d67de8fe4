/* Mbed TLS's hooks on the nRF52's ECB engine. The engine's data takes the place of round keys. */

#include "engine.h"

#if BY_REGISTERS

#include <string.h>

#include "../nrf-ecb/registers.h"

static struct ecb_data *data_of(mbedtls_aes_context *context)
{
	return (struct ecb_data *)context->MBEDTLS_PRIVATE(buf);
}

int mbedtls_aes_setkey_enc(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	if (key_bits != 128) {
		return ENGINE_LACKS;
	}
	memcpy(data_of(context)->key, key, 16);
	return 0;
}

int mbedtls_internal_aes_encrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	struct ecb_data *data = data_of(context);
	uint32_t earlier_pointer = ECBDATAPTR;

	__builtin_memcpy(data->cleartext, in, 16);
	ECBDATAPTR = (uintptr_t)data;

	bool done = ecb_run();

	ECBDATAPTR = earlier_pointer;
	__builtin_memcpy(out, data->ciphertext, 16);
	return done ? 0 : ENGINE_FAILED;
}

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
int mbedtls_aes_setkey_dec(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	(void)context;
	(void)key;
	(void)key_bits;
	return ENGINE_LACKS;
}

int mbedtls_internal_aes_decrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	(void)context;
	(void)in;
	(void)out;
	return ENGINE_LACKS;
}
#endif

#endif
