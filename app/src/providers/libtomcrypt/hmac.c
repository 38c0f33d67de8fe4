/* LibTomCrypt's HMAC and HKDF. Both use the heap, and HMAC sets its key up for every message. */

#include <string.h>

#include "settings.h"

#ifdef LTC_HMAC

static int hash;

static int use_sha256(void)
{
	return (hash = register_hash(&sha256_desc)) < 0;
}

struct hmac {
	hmac_state state;
	uint8_t key[32];
	size_t key_bytes;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct hmac *c = context;

	memcpy(c->key, key->bytes, key->size_bytes);
	c->key_bytes = key->size_bytes;
	return CRYPT_OK;
}

static int hmac(void *context, struct cb_message *m)
{
	struct hmac *c = context;
	unsigned long digest_bytes = m->digest_bytes;
	int result = m->first ? hmac_init(&c->state, hash, c->key, c->key_bytes) : CRYPT_OK;

	result = result ?: hmac_process(&c->state, m->in, m->size_bytes);
	return result != CRYPT_OK || !m->last ? result
					      : hmac_done(&c->state, m->digest, &digest_bytes);
}

CB_OFFER_ONE(libtomcrypt, SHA_256_HMAC, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(struct hmac), .init = use_sha256, .setkey = setkey,
	     .digest = hmac);

#ifdef LTC_HKDF
static int derive(void *context, struct cb_derivation *d)
{
	(void)context;
	return hkdf(hash, d->salt, d->salt_bytes, d->info, d->info_bytes, d->secret,
		    d->secret_bytes, d->out, d->size_bytes);
}

CB_OFFER_ONE(libtomcrypt, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1, .init = use_sha256,
	     .derive = derive);
#endif

#endif
