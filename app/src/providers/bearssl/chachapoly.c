/* BearSSL's ChaCha20-Poly1305: one call for a whole message, in place, that takes the key. */

#include <string.h>

#include "settings.h"

#define KEY_BYTES 32

static int setkey(void *context, const struct cb_key *key)
{
	memcpy(context, key->bytes, KEY_BYTES);
	return 0;
}

static int chachapoly(void *context, struct cb_message *m)
{
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[16];

	POLY1305_RUN(context, m->iv, memcpy(m->out, m->in, m->size_bytes), m->size_bytes, m->aad,
		     m->aad_bytes, encrypts ? m->tag : computed, br_chacha20_ct_run, encrypts);
	return encrypts ? 0 : cb_check_tag(m, computed);
}

CB_OFFER(bearssl_ct, CHACHA20, POLY1305, CB_256, CB_BOTH, .alignment_bytes = 1,
	 .context_bytes = KEY_BYTES, .setkey = setkey, .crypt = chachapoly);
