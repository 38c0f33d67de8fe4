/*
 * Mbed TLS's hooks on Zephyr's crypto driver. A driver may have only one session, so the contexts
 * keep their keys and take turns with it.
 */

#include "engine.h"

#if !BY_REGISTERS

#include <string.h>

#include "../zephyr-driver/stay_awake.h"

#define BLOCK_BYTES 16

/* In the place of the round keys. */
struct key {
	uint32_t bytes[8];
	uint32_t size_bytes;
	enum cipher_op operation;
};

static struct cipher_ctx session;
static const struct key *in_session;

static struct key *key_of(mbedtls_aes_context *context)
{
	return (struct key *)context->MBEDTLS_PRIVATE(buf);
}

void engine_release(void)
{
	if (in_session != NULL) {
		(void)cipher_free_session(ENGINE, &session);
		in_session = NULL;
	}
}

static int begin_session(const struct key *key)
{
	engine_release();
	if (!device_is_ready(ENGINE)) {
		return ENGINE_FAILED;
	}
	session = (struct cipher_ctx){
		.keylen = key->size_bytes,
		.key.bit_stream = (const uint8_t *)key->bytes,
		.flags = NEEDED_CAPABILITIES,
	};

	int result = cipher_begin_session(ENGINE, &session, CRYPTO_CIPHER_ALGO_AES,
					  CRYPTO_CIPHER_MODE_ECB, key->operation);

	if (result != 0) {
		return driver_lacks(result) ? ENGINE_LACKS : ENGINE_FAILED;
	}
	in_session = key;
	return 0;
}

static int set_key(mbedtls_aes_context *context, const unsigned char *bytes, unsigned int key_bits,
		   enum cipher_op operation)
{
	struct key *key = key_of(context);

	if (key_bits != 128 && key_bits != 192 && key_bits != 256) {
		return MBEDTLS_ERR_AES_INVALID_KEY_LENGTH;
	}
	key->size_bytes = key_bits / 8;
	key->operation = operation;
	memcpy(key->bytes, bytes, key->size_bytes);
	return begin_session(key);
}

/* The library's blocks may lie anywhere, and may be one and the same. The driver takes neither. */
static int run_block(mbedtls_aes_context *context, const unsigned char *in, unsigned char *out)
{
	static uint8_t input[DMA_ALIGNMENT_BYTES] __aligned(DMA_ALIGNMENT_BYTES);
	static uint8_t output[DMA_ALIGNMENT_BYTES] __aligned(DMA_ALIGNMENT_BYTES);
	struct cipher_pkt block = {
		.in_buf = memcpy(input, in, BLOCK_BYTES),
		.in_len = BLOCK_BYTES,
		.out_buf = output,
		.out_buf_max = BLOCK_BYTES,
	};
	int result = in_session == key_of(context) ? 0 : begin_session(key_of(context));

	if (result != 0 || cipher_block_op(&session, &block) != 0) {
		return ENGINE_FAILED;
	}
	memcpy(out, output, BLOCK_BYTES);
	return 0;
}

int mbedtls_aes_setkey_enc(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	return set_key(context, key, key_bits, CRYPTO_CIPHER_OP_ENCRYPT);
}

int mbedtls_internal_aes_encrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	return run_block(context, in, out);
}

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
int mbedtls_aes_setkey_dec(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	return set_key(context, key, key_bits, CRYPTO_CIPHER_OP_DECRYPT);
}

int mbedtls_internal_aes_decrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	return run_block(context, in, out);
}
#endif

#endif
