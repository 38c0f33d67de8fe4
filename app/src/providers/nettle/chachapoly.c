/* Nettle's ChaCha20-Poly1305. */

#include "settings.h"

#include <nettle/chacha-poly1305.h>
#include <nettle/memops.h>

static int setkey(void *context, const struct cb_key *key)
{
	chacha_poly1305_set_key(context, key->bytes);
	return 0;
}

static int chachapoly(void *context, struct cb_message *m)
{
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[CHACHA_POLY1305_DIGEST_SIZE];

	if (m->first) {
		chacha_poly1305_set_nonce(context, m->iv);
		chacha_poly1305_update(context, m->aad_bytes, m->aad);
	}
	if (encrypts) {
		chacha_poly1305_encrypt(context, m->size_bytes, m->out, m->in);
	} else {
		chacha_poly1305_decrypt(context, m->size_bytes, m->out, m->in);
	}
	if (!m->last) {
		return 0;
	}
	chacha_poly1305_digest(context, LENGTH(m->tag_bytes) encrypts ? m->tag : computed);
	return !encrypts && !memeql_sec(computed, m->tag, m->tag_bytes);
}

CB_OFFER(nettle, CHACHA20, POLY1305, CB_256, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct chacha_poly1305_ctx), .setkey = setkey,
	 .crypt = chachapoly);
