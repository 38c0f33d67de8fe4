/* Mbed TLS 3.6's Camellia in the modes without a tag. */

#include <mbedtls/camellia.h>

#include "settings.h"

static int camellia_prepare(void *context)
{
	mbedtls_camellia_init(context);
	return 0;
}

static void camellia_release(void *context)
{
	mbedtls_camellia_free(context);
}

static int camellia_setkey(void *context, const struct cb_key *key)
{
#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
	if (cb_needs_inverse(key)) {
		return mbedtls_camellia_setkey_dec(context, key->bytes, key->size_bytes * 8);
	}
#endif
	return mbedtls_camellia_setkey_enc(context, key->bytes, key->size_bytes * 8);
}

#define CAMELLIA_CONTEXT                                                                           \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_camellia_context),                   \
	.prepare = camellia_prepare

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
static int camellia_ecb(void *context, struct cb_message *m)
{
	int operation =
		m->direction == CB_ENCRYPT ? MBEDTLS_CAMELLIA_ENCRYPT : MBEDTLS_CAMELLIA_DECRYPT;
	const uint8_t *in = m->in, *end = in + m->size_bytes;
	int result = 0;

	for (uint8_t *out = m->out; in < end && result == 0; in += 16, out += 16) {
		result = mbedtls_camellia_crypt_ecb(context, operation, in, out);
	}
	return result;
}

CB_OFFER(mbedtls, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CAMELLIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = camellia_setkey, .crypt = camellia_ecb, .release = camellia_release);
#endif

#ifdef MBEDTLS_CIPHER_MODE_CBC
static int camellia_cbc(void *context, struct cb_message *m)
{
	int operation =
		m->direction == CB_ENCRYPT ? MBEDTLS_CAMELLIA_ENCRYPT : MBEDTLS_CAMELLIA_DECRYPT;

	return mbedtls_camellia_crypt_cbc(context, operation, m->size_bytes, m->iv, m->in, m->out);
}

CB_OFFER(mbedtls, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CAMELLIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = camellia_setkey, .crypt = camellia_cbc, .release = camellia_release);
#endif

#ifdef MBEDTLS_CIPHER_MODE_CTR
/* Pieces are whole blocks, so each starts at offset 0 of the key stream. */
static int camellia_ctr(void *context, struct cb_message *m)
{
	uint8_t stream[16];
	size_t offset = 0;

	return mbedtls_camellia_crypt_ctr(context, m->size_bytes, &offset, m->iv, stream, m->in,
					  m->out);
}

CB_OFFER(mbedtls, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CAMELLIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = camellia_setkey, .crypt = camellia_ctr, .release = camellia_release);
#endif

#ifdef MBEDTLS_CIPHER_MODE_CFB
static int camellia_cfb(void *context, struct cb_message *m)
{
	int operation =
		m->direction == CB_ENCRYPT ? MBEDTLS_CAMELLIA_ENCRYPT : MBEDTLS_CAMELLIA_DECRYPT;
	size_t offset = 0;

	return mbedtls_camellia_crypt_cfb128(context, operation, m->size_bytes, &offset, m->iv,
					     m->in, m->out);
}

CB_OFFER(mbedtls, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CAMELLIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = camellia_setkey, .crypt = camellia_cfb, .release = camellia_release);
#endif
