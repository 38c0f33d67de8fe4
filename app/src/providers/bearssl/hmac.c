/* BearSSL's HMAC and HKDF. */

#include "settings.h"

struct hmac {
	br_hmac_key_context key;
	br_hmac_context message;
};

static int hmac_setkey(void *context, const struct cb_key *key)
{
	struct hmac *c = context;

	br_hmac_key_init(&c->key, &br_sha256_vtable, key->bytes, key->size_bytes);
	return 0;
}

static int hmac(void *context, struct cb_message *m)
{
	struct hmac *c = context;

	if (m->first) {
		br_hmac_init(&c->message, &c->key, m->digest_bytes);
	}
	br_hmac_update(&c->message, m->in, m->size_bytes);
	if (m->last) {
		br_hmac_out(&c->message, m->digest);
	}
	return 0;
}

static int hkdf(void *context, struct cb_derivation *d)
{
	br_hkdf_init(context, &br_sha256_vtable, d->salt, d->salt_bytes);
	br_hkdf_inject(context, d->secret, d->secret_bytes);
	br_hkdf_flip(context);
	return br_hkdf_produce(context, d->info, d->info_bytes, d->out, d->size_bytes) !=
	       d->size_bytes;
}

CB_OFFER_ONE(bearssl_ct, SHA_256_HMAC, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(struct hmac), .setkey = hmac_setkey, .digest = hmac);
CB_OFFER_ONE(bearssl_ct, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1,
	     .context_bytes = sizeof(br_hkdf_context), .derive = hkdf);
