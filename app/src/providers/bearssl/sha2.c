/* BearSSL has one implementation of each SHA-2 hash, and it takes constant time. */

#include "settings.h"

static int sha256(void *context, struct cb_message *m)
{
	if (m->first) {
		br_sha256_init(context);
	}
	br_sha256_update(context, m->in, m->size_bytes);
	if (m->last) {
		br_sha256_out(context, m->digest);
	}
	return 0;
}

static int sha384(void *context, struct cb_message *m)
{
	if (m->first) {
		br_sha384_init(context);
	}
	br_sha384_update(context, m->in, m->size_bytes);
	if (m->last) {
		br_sha384_out(context, m->digest);
	}
	return 0;
}

static int sha512(void *context, struct cb_message *m)
{
	if (m->first) {
		br_sha512_init(context);
	}
	br_sha512_update(context, m->in, m->size_bytes);
	if (m->last) {
		br_sha512_out(context, m->digest);
	}
	return 0;
}

CB_OFFER(bearssl_ct, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_sha256_context), .digest = sha256);
CB_OFFER_ONE(bearssl_ct, SHA_384_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(br_sha384_context), .digest = sha384);
CB_OFFER_ONE(bearssl_ct, SHA_512_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(br_sha512_context), .digest = sha512);
