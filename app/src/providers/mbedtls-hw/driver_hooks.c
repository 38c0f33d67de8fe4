/*
 * Mbed TLS's hooks on Zephyr's crypto driver. A driver may have only one session, so the contexts
 * keep their keys and take turns with it, a block at a time. An interrupt cannot wait for its turn,
 * and runs its block in software.
 */

#include "engine.h"

#if !BY_REGISTERS

#include <string.h>

#include <mbedtls/platform_util.h>

#define BLOCK_BYTES 16

struct key {
	uint32_t bytes[8];
	uint32_t bits;
	bool decrypts;
	/* Counts from 1. An address would not name a key, because a context may be copied. */
	uint64_t serial;
} __packed __aligned(4);

/* It guards everything below. */
static K_MUTEX_DEFINE(turn);
static struct cipher_ctx session;
static struct key in_session;
static uint64_t last_serial;
static uint8_t lacking;

static uint8_t kind_of(unsigned int key_bits, bool decrypts)
{
	return BIT(key_bits / 64 - 2 + 3 * decrypts);
}

bool engine_lacks(unsigned int key_bits, bool decrypts)
{
	return (lacking & kind_of(key_bits, decrypts)) != 0;
}

static void end_session(void)
{
	if (in_session.serial != 0) {
		(void)cipher_free_session(ENGINE, &session);
		in_session.serial = 0;
	}
}

void engine_release(void)
{
	(void)k_mutex_lock(&turn, K_FOREVER);
	end_session();
	mbedtls_platform_zeroize(&in_session, sizeof(in_session));
	(void)k_mutex_unlock(&turn);
}

static int begin_session(const struct key *key)
{
	end_session();
	if (!device_is_ready(ENGINE)) {
		return -ENODEV;
	}
	in_session = *key;
	session = (struct cipher_ctx){
		.keylen = key->bits / 8,
		.key.bit_stream = (const uint8_t *)in_session.bytes,
		.flags = NEEDED_CAPABILITIES,
	};

	int result = cipher_begin_session(
		ENGINE, &session, CRYPTO_CIPHER_ALGO_AES, CRYPTO_CIPHER_MODE_ECB,
		key->decrypts ? CRYPTO_CIPHER_OP_DECRYPT : CRYPTO_CIPHER_OP_ENCRYPT);

	if (result != 0) {
		mbedtls_platform_zeroize(&in_session, sizeof(in_session));
	}
	return result;
}

/* Returns -ENOTSUP if the key is one for software. */
static int set_key(mbedtls_aes_context *context, const unsigned char *bytes, unsigned int key_bits,
		   bool decrypts)
{
	struct key *key = ROUND_KEYS(context);

	if ((key_bits != 128 && key_bits != 192 && key_bits != 256) || !driver_may_be_called() ||
	    engine_lacks(key_bits, decrypts)) {
		return -ENOTSUP;
	}
	ROUNDS(context) = 0;
	key->bits = key_bits;
	key->decrypts = decrypts;
	memcpy(key->bytes, bytes, key_bits / 8);
	(void)k_mutex_lock(&turn, K_FOREVER);
	key->serial = ++last_serial;

	int result = begin_session(key);

	if (driver_lacks(result)) {
		lacking |= kind_of(key_bits, decrypts);
	}
	(void)k_mutex_unlock(&turn);
	return result == 0 ? 0 : driver_lacks(result) ? -ENOTSUP : ENGINE_FAILED;
}

/* The library's blocks may lie anywhere, and may be one and the same. The driver takes neither. */
static int on_the_engine(const struct key *key, const unsigned char *in, unsigned char *out)
{
	static uint8_t input[DMA_ALIGNMENT_BYTES] __aligned(DMA_ALIGNMENT_BYTES);
	static uint8_t output[DMA_ALIGNMENT_BYTES] __aligned(DMA_ALIGNMENT_BYTES);

	if (key->serial == 0) {
		return MBEDTLS_ERR_AES_BAD_INPUT_DATA;
	}
	(void)k_mutex_lock(&turn, K_FOREVER);

	struct cipher_pkt block = {
		.in_buf = memcpy(input, in, BLOCK_BYTES),
		.in_len = BLOCK_BYTES,
		.out_buf = output,
		.out_buf_max = BLOCK_BYTES,
	};
	int result = in_session.serial == key->serial ? 0 : begin_session(key);

	result = result ?: driver_block(&session, &block);
	if (result == 0) {
		memcpy(out, output, BLOCK_BYTES);
	}
	(void)k_mutex_unlock(&turn);
	return result == 0 ? 0 : ENGINE_FAILED;
}

int mbedtls_aes_setkey_enc(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	int result = set_key(context, key, key_bits, false);

	return result == -ENOTSUP ? software_aes_setkey_enc(context, key, key_bits) : result;
}

/* The round keys for an interrupt are in a function of their own, and so not on threads' stacks. */
static __noinline int encrypt_in_interrupt(const struct key *key, const unsigned char *in,
					   unsigned char *out)
{
	mbedtls_aes_context expanded;

	mbedtls_aes_init(&expanded);

	int result =
		software_aes_setkey_enc(&expanded, (const unsigned char *)key->bytes, key->bits);

	result = result ?: software_aes_encrypt(&expanded, in, out);
	mbedtls_aes_free(&expanded);
	return result;
}

int mbedtls_internal_aes_encrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	if (ROUNDS(context) != 0) {
		return software_aes_encrypt(context, in, out);
	}
	return driver_may_be_called() ? on_the_engine(ROUND_KEYS(context), in, out)
				      : encrypt_in_interrupt(ROUND_KEYS(context), in, out);
}

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
int mbedtls_aes_setkey_dec(mbedtls_aes_context *context, const unsigned char *key,
			   unsigned int key_bits)
{
	int result = set_key(context, key, key_bits, true);

	return result == -ENOTSUP ? software_aes_setkey_dec(context, key, key_bits) : result;
}

static __noinline int decrypt_in_interrupt(const struct key *key, const unsigned char *in,
					   unsigned char *out)
{
	mbedtls_aes_context expanded;

	mbedtls_aes_init(&expanded);

	int result =
		software_aes_setkey_dec(&expanded, (const unsigned char *)key->bytes, key->bits);

	result = result ?: software_aes_decrypt(&expanded, in, out);
	mbedtls_aes_free(&expanded);
	return result;
}

int mbedtls_internal_aes_decrypt(mbedtls_aes_context *context, const unsigned char in[16],
				 unsigned char out[16])
{
	if (ROUNDS(context) != 0) {
		return software_aes_decrypt(context, in, out);
	}
	return driver_may_be_called() ? on_the_engine(ROUND_KEYS(context), in, out)
				      : decrypt_in_interrupt(ROUND_KEYS(context), in, out);
}
#endif

#endif
