/* Nettle's HMAC and HKDF. A digest leaves the state ready for the next message. */

#include "settings.h"

#include <nettle/hkdf.h>
#include <nettle/hmac.h>

static int setkey(void *context, const struct cb_key *key)
{
	hmac_sha256_set_key(context, key->size_bytes, key->bytes);
	return 0;
}

static int hmac(void *context, struct cb_message *m)
{
	hmac_sha256_update(context, m->size_bytes, m->in);
	if (m->last) {
		hmac_sha256_digest(context, LENGTH(SHA256_DIGEST_SIZE) m->digest);
	}
	return 0;
}

static int hkdf(void *context, struct cb_derivation *d)
{
	nettle_hash_update_func *update = (nettle_hash_update_func *)hmac_sha256_update;
	nettle_hash_digest_func *digest = (nettle_hash_digest_func *)hmac_sha256_digest;
	uint8_t key[SHA256_DIGEST_SIZE];

	hmac_sha256_set_key(context, d->salt_bytes, d->salt);
	hkdf_extract(context, update, digest, LENGTH(sizeof(key)) d->secret_bytes, d->secret, key);
	hmac_sha256_set_key(context, sizeof(key), key);
	hkdf_expand(context, update, digest, sizeof(key), d->info_bytes, d->info, d->size_bytes,
		    d->out);
	return 0;
}

CB_OFFER_ONE(nettle, SHA_256_HMAC, CB_DIGEST, EVERY_OFFER,
	     .context_bytes = sizeof(struct hmac_sha256_ctx), .setkey = setkey, .digest = hmac);
CB_OFFER_ONE(nettle, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1, .init = INIT,
	     .context_bytes = sizeof(struct hmac_sha256_ctx), .derive = hkdf);
