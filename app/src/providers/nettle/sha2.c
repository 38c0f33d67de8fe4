/* Nettle's SHA-2 hashes. A digest leaves the state ready for the next message. */

#include "settings.h"

#include <nettle/sha2.h>

static int sha256_prepare(void *context)
{
	sha256_init(context);
	return 0;
}

static int sha256(void *context, struct cb_message *m)
{
	sha256_update(context, m->size_bytes, m->in);
	if (m->last) {
		sha256_digest(context, LENGTH(SHA256_DIGEST_SIZE) m->digest);
	}
	return 0;
}

CB_OFFER(nettle, SHA, HASH, CB_256, CB_DIGEST, EVERY_OFFER,
	 .context_bytes = sizeof(struct sha256_ctx), .prepare = sha256_prepare, .digest = sha256);

static int sha384_prepare(void *context)
{
	sha384_init(context);
	return 0;
}

static int sha384(void *context, struct cb_message *m)
{
	sha384_update(context, m->size_bytes, m->in);
	if (m->last) {
		sha384_digest(context, LENGTH(SHA384_DIGEST_SIZE) m->digest);
	}
	return 0;
}

CB_OFFER_ONE(nettle, SHA_384_HASH, CB_DIGEST, EVERY_OFFER,
	     .context_bytes = sizeof(struct sha384_ctx), .prepare = sha384_prepare,
	     .digest = sha384);

static int sha512_prepare(void *context)
{
	sha512_init(context);
	return 0;
}

static int sha512(void *context, struct cb_message *m)
{
	sha512_update(context, m->size_bytes, m->in);
	if (m->last) {
		sha512_digest(context, LENGTH(SHA512_DIGEST_SIZE) m->digest);
	}
	return 0;
}

CB_OFFER_ONE(nettle, SHA_512_HASH, CB_DIGEST, EVERY_OFFER,
	     .context_bytes = sizeof(struct sha512_ctx), .prepare = sha512_prepare,
	     .digest = sha512);
