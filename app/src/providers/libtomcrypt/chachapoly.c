/* LibTomCrypt's ChaCha20-Poly1305. It sets the key up again for every message. */

#include <string.h>

#include "settings.h"

#ifdef LTC_CHACHA20POLY1305_MODE

struct chachapoly {
	chacha20poly1305_state message;
	uint8_t key[32];
};

static int setkey(void *context, const struct cb_key *key)
{
	memcpy(((struct chachapoly *)context)->key, key->bytes, key->size_bytes);
	return CRYPT_OK;
}

static int start(struct chachapoly *c, const struct cb_message *m)
{
	/* 1.18.2 pads the header only when text follows it, so without any the tag is wrong. */
	if (m->total_bytes == 0 && m->aad_bytes % 16 != 0) {
		return CB_UNSUPPORTED;
	}

	int result = chacha20poly1305_init(&c->message, c->key, 32);

	result = result ?: chacha20poly1305_setiv(&c->message, m->iv, m->iv_bytes);
	return result ?: chacha20poly1305_add_aad(&c->message, m->aad, m->aad_bytes);
}

static int chachapoly(void *context, struct cb_message *m)
{
	struct chachapoly *c = context;
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[16];
	unsigned long tag_bytes = m->tag_bytes;
	int result = m->first ? start(c, m) : CRYPT_OK;

	if (encrypts) {
		result = result
				 ?: chacha20poly1305_encrypt(&c->message, m->in, m->size_bytes,
							     m->out);
	} else {
		result = result
				 ?: chacha20poly1305_decrypt(&c->message, m->in, m->size_bytes,
							     m->out);
	}
	if (result != CRYPT_OK || !m->last) {
		return result;
	}
	result = chacha20poly1305_done(&c->message, encrypts ? m->tag : computed, &tag_bytes);
	return result != CRYPT_OK || encrypts ? result : mem_neq(computed, m->tag, m->tag_bytes);
}

CB_OFFER(libtomcrypt, CHACHA20, POLY1305, CB_256, CB_BOTH, .flags = CB_STREAMS,
	 .alignment_bytes = 1, .context_bytes = sizeof(struct chachapoly), .setkey = setkey,
	 .crypt = chachapoly);

#endif
