/* Nettle's SHA-256. */

#include "settings.h"

#include <nettle/sha2.h>

static int digest(void *context, struct cb_message *m)
{
	if (m->first) {
		sha256_init(context);
	}
	sha256_update(context, m->size_bytes, m->in);
	if (m->last) {
		DIGEST(sha256_digest, SHA256_DIGEST_SIZE, m->tag, context);
	}
	return 0;
}

CB_OFFER(nettle, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct sha256_ctx), .init = INIT, .crypt = digest);
