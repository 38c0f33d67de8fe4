/* Mbed TLS 3.6's AES in the modes without a tag. These calls are private from 4.0 on. */

#ifndef CIPHERBENCH_MBEDTLS_AES_CALLS_H_
#define CIPHERBENCH_MBEDTLS_AES_CALLS_H_

#include <mbedtls/aes.h>

#include "settings.h"

static int aes_prepare(void *context)
{
	mbedtls_aes_init(context);
	return 0;
}

static void aes_release(void *context)
{
	mbedtls_aes_free(context);
}

static int aes_setkey(void *context, const struct cb_key *key)
{
#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
	if (cb_needs_inverse(key)) {
		return mbedtls_aes_setkey_dec(context, key->bytes, key->size_bytes * 8);
	}
#endif
	return mbedtls_aes_setkey_enc(context, key->bytes, key->size_bytes * 8);
}

#define AES_CONTEXT                                                                                \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_aes_context), .prepare = aes_prepare

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
static int aes_ecb(void *context, struct cb_message *m)
{
	int operation = m->direction == CB_ENCRYPT ? MBEDTLS_AES_ENCRYPT : MBEDTLS_AES_DECRYPT;
	const uint8_t *in = m->in, *end = in + m->size_bytes;
	int result = 0;

	for (uint8_t *out = m->out; in < end && result == 0; in += 16, out += 16) {
		result = mbedtls_aes_crypt_ecb(context, operation, in, out);
	}
	return result;
}
#endif

#ifdef MBEDTLS_CIPHER_MODE_CBC
static int aes_cbc(void *context, struct cb_message *m)
{
	int operation = m->direction == CB_ENCRYPT ? MBEDTLS_AES_ENCRYPT : MBEDTLS_AES_DECRYPT;

	return mbedtls_aes_crypt_cbc(context, operation, m->size_bytes, m->iv, m->in, m->out);
}
#endif

#ifdef MBEDTLS_CIPHER_MODE_CTR
/* Pieces are whole blocks, so each starts at offset 0 of the key stream. */
static int aes_ctr(void *context, struct cb_message *m)
{
	uint8_t stream[16];
	size_t offset = 0;

	return mbedtls_aes_crypt_ctr(context, m->size_bytes, &offset, m->iv, stream, m->in, m->out);
}
#endif

#ifdef MBEDTLS_CIPHER_MODE_CFB
static int aes_cfb(void *context, struct cb_message *m)
{
	int operation = m->direction == CB_ENCRYPT ? MBEDTLS_AES_ENCRYPT : MBEDTLS_AES_DECRYPT;
	size_t offset = 0;

	return mbedtls_aes_crypt_cfb128(context, operation, m->size_bytes, &offset, m->iv, m->in,
					m->out);
}
#endif

#ifdef MBEDTLS_CIPHER_MODE_OFB
static int aes_ofb(void *context, struct cb_message *m)
{
	size_t offset = 0;

	return mbedtls_aes_crypt_ofb(context, m->size_bytes, &offset, m->iv, m->in, m->out);
}
#endif

#endif
