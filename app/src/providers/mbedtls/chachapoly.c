/* Mbed TLS 3.6's ChaCha20-Poly1305. */

#include <mbedtls/chachapoly.h>

#include "settings.h"

static int prepare(void *context)
{
	mbedtls_chachapoly_init(context);
	return 0;
}

static int setkey(void *context, const struct cb_key *key)
{
	return mbedtls_chachapoly_setkey(context, key->bytes);
}

static int piece(mbedtls_chachapoly_context *context, struct cb_message *m)
{
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[16];
	int result = 0;

	if (m->first) {
		result = mbedtls_chachapoly_starts(context, m->iv,
						   encrypts ? MBEDTLS_CHACHAPOLY_ENCRYPT
							    : MBEDTLS_CHACHAPOLY_DECRYPT);
		result = result ?: mbedtls_chachapoly_update_aad(context, m->aad, m->aad_bytes);
	}
	result = result ?: mbedtls_chachapoly_update(context, m->size_bytes, m->in, m->out);
	if (result != 0 || !m->last) {
		return result;
	}
	result = mbedtls_chachapoly_finish(context, encrypts ? m->tag : computed);
	return result != 0 || encrypts ? result : cb_check_tag(m, computed);
}

static int chachapoly(void *context, struct cb_message *m)
{
	if (!m->first || !m->last) {
		return piece(context, m);
	}
	if (m->direction == CB_ENCRYPT) {
		return mbedtls_chachapoly_encrypt_and_tag(context, m->size_bytes, m->iv, m->aad,
							  m->aad_bytes, m->in, m->out, m->tag);
	}
	return mbedtls_chachapoly_auth_decrypt(context, m->size_bytes, m->iv, m->aad, m->aad_bytes,
					       m->tag, m->in, m->out);
}

static void release(void *context)
{
	mbedtls_chachapoly_free(context);
}

CB_OFFER(mbedtls, CHACHA20, POLY1305, CB_256, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(mbedtls_chachapoly_context), .prepare = prepare, .setkey = setkey,
	 .crypt = chachapoly, .release = release);
