/* BearSSL has one SHA-256, and it takes constant time. */

#include "settings.h"

static int digest(void *context, struct cb_message *m)
{
	if (m->first) {
		br_sha256_init(context);
	}
	br_sha256_update(context, m->in, m->size_bytes);
	if (m->last) {
		br_sha256_out(context, m->tag);
	}
	return 0;
}

CB_OFFER(bearssl_ct, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_sha256_context), .crypt = digest);
