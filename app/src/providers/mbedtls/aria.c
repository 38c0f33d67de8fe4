/* Mbed TLS 3.6's ARIA in the modes without a tag. */

#include <mbedtls/aria.h>

#include "settings.h"

static int aria_prepare(void *context)
{
	mbedtls_aria_init(context);
	return 0;
}

static void aria_release(void *context)
{
	mbedtls_aria_free(context);
}

static int aria_setkey(void *context, const struct cb_key *key)
{
#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
	if (cb_needs_inverse(key)) {
		return mbedtls_aria_setkey_dec(context, key->bytes, key->size_bytes * 8);
	}
#endif
	return mbedtls_aria_setkey_enc(context, key->bytes, key->size_bytes * 8);
}

#define ARIA_CONTEXT                                                                               \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_aria_context), .prepare = aria_prepare

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
static int aria_ecb(void *context, struct cb_message *m)
{
	const uint8_t *in = m->in, *end = in + m->size_bytes;
	int result = 0;

	for (uint8_t *out = m->out; in < end && result == 0; in += 16, out += 16) {
		result = mbedtls_aria_crypt_ecb(context, in, out);
	}
	return result;
}

CB_OFFER(mbedtls, ARIA, ECB, CB_ANY_KEY, CB_BOTH, ARIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aria_setkey, .crypt = aria_ecb, .release = aria_release);
#endif

#ifdef MBEDTLS_CIPHER_MODE_CBC
static int aria_cbc(void *context, struct cb_message *m)
{
	int operation = m->direction == CB_ENCRYPT ? MBEDTLS_ARIA_ENCRYPT : MBEDTLS_ARIA_DECRYPT;

	return mbedtls_aria_crypt_cbc(context, operation, m->size_bytes, m->iv, m->in, m->out);
}

CB_OFFER(mbedtls, ARIA, CBC, CB_ANY_KEY, CB_BOTH, ARIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aria_setkey, .crypt = aria_cbc, .release = aria_release);
#endif

#ifdef MBEDTLS_CIPHER_MODE_CTR
/* Pieces are whole blocks, so each starts at offset 0 of the key stream. */
static int aria_ctr(void *context, struct cb_message *m)
{
	uint8_t stream[16];
	size_t offset = 0;

	return mbedtls_aria_crypt_ctr(context, m->size_bytes, &offset, m->iv, stream, m->in,
				      m->out);
}

CB_OFFER(mbedtls, ARIA, CTR, CB_ANY_KEY, CB_BOTH, ARIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aria_setkey, .crypt = aria_ctr, .release = aria_release);
#endif

#ifdef MBEDTLS_CIPHER_MODE_CFB
static int aria_cfb(void *context, struct cb_message *m)
{
	int operation = m->direction == CB_ENCRYPT ? MBEDTLS_ARIA_ENCRYPT : MBEDTLS_ARIA_DECRYPT;
	size_t offset = 0;

	return mbedtls_aria_crypt_cfb128(context, operation, m->size_bytes, &offset, m->iv, m->in,
					 m->out);
}

CB_OFFER(mbedtls, ARIA, CFB, CB_ANY_KEY, CB_BOTH, ARIA_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aria_setkey, .crypt = aria_cfb, .release = aria_release);
#endif
