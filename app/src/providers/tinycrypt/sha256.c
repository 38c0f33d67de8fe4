/* TinyCrypt's SHA-256. */

#include <tinycrypt/sha256.h>

#include "settings.h"

static int digest(void *context, struct cb_message *m)
{
	int result = m->first ? outcome(tc_sha256_init(context)) : 0;

	result = result ?: outcome(tc_sha256_update(context, m->in, m->size_bytes));
	return result != 0 || !m->last ? result : outcome(tc_sha256_final(m->digest, context));
}

CB_OFFER_ONE(tinycrypt, SHA_256_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(struct tc_sha256_state_struct), .digest = digest);
