/* BearSSL's ChaCha20-Poly1305: one call for a whole message, which takes the key. */

#include "settings.h"

struct chachapoly {
	uint8_t key[32];
};

static int setkey(void *context, const struct cb_key *key)
{
	memcpy(((struct chachapoly *)context)->key, key->bytes, key->size_bytes);
	return 0;
}

static int chachapoly(void *context, struct cb_message *m)
{
	const struct chachapoly *c = context;
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[16];

	POLY1305_RUN(c->key, m->iv, in_place(m), m->size_bytes, m->aad, m->aad_bytes,
		     encrypts ? m->tag : computed, br_chacha20_ct_run, encrypts);
	return encrypts ? 0 : cb_check_tag(m, computed);
}

CB_OFFER(bearssl_ct, CHACHA20, POLY1305, CB_256, CB_BOTH, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct chachapoly), .setkey = setkey, .crypt = chachapoly);
