/* LibTomCrypt's CMAC, which it calls OMAC. It sets the key up again for every message. */

#include <string.h>

#include "ciphers.h"

#ifdef LTC_OMAC

struct cmac {
	omac_state state;
	uint8_t key[32];
	size_t key_bytes;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cmac *c = context;

	memcpy(c->key, key->bytes, key->size_bytes);
	c->key_bytes = key->size_bytes;
	return CRYPT_OK;
}

static int cmac(void *context, struct cb_message *m)
{
	struct cmac *c = context;
	unsigned long digest_bytes = m->digest_bytes;
	int result = m->first ? omac_init(&c->state, cipher, c->key, c->key_bytes) : CRYPT_OK;

	result = result ?: omac_process(&c->state, m->in, m->size_bytes);
	return result != CRYPT_OK || !m->last ? result
					      : omac_done(&c->state, m->digest, &digest_bytes);
}

CB_OFFER(libtomcrypt, AES, CMAC, CB_ANY_KEY, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct cmac), .init = use_aes, .setkey = setkey, .digest = cmac);

#endif
