/* wolfCrypt's ChaCha20-Poly1305. It sets the key up again for every message. */

#ifndef CIPHERBENCH_WOLFCRYPT_CHACHAPOLY_CALLS_H_
#define CIPHERBENCH_WOLFCRYPT_CHACHAPOLY_CALLS_H_

#include <string.h>

#include "settings.h"

#ifdef HAVE_CHACHA

#include <wolfssl/wolfcrypt/chacha20_poly1305.h>

struct chachapoly {
	ChaChaPoly_Aead message;
	byte key[32];
};

static int chachapoly_setkey(void *context, const struct cb_key *key)
{
	memcpy(((struct chachapoly *)context)->key, key->bytes, key->size_bytes);
	return 0;
}

/* Its calls for a whole message are these same ones, with the state on the stack. */
static int chachapoly(void *context, struct cb_message *m)
{
	struct chachapoly *c = context;
	bool encrypts = m->direction == CB_ENCRYPT;
	byte computed[CHACHA20_POLY1305_AEAD_AUTHTAG_SIZE];
	int result = 0;

	if (m->first) {
		result = wc_ChaCha20Poly1305_Init(&c->message, c->key, m->iv, encrypts);
		result = result ?: wc_ChaCha20Poly1305_UpdateAad(&c->message, m->aad, m->aad_bytes);
	}
	result =
		result ?: wc_ChaCha20Poly1305_UpdateData(&c->message, m->in, m->out, m->size_bytes);
	if (result != 0 || !m->last) {
		return result;
	}
	result = wc_ChaCha20Poly1305_Final(&c->message, encrypts ? m->tag : computed);
	return result != 0 || encrypts ? result : wc_ChaCha20Poly1305_CheckTag(m->tag, computed);
}

#endif

#endif
