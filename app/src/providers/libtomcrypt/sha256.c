/* LibTomCrypt's SHA-256. */

#include "settings.h"

#ifdef LTC_SHA256

static int digest(void *context, struct cb_message *m)
{
	int result = m->first ? sha256_init(context) : CRYPT_OK;

	result = result ?: sha256_process(context, m->in, m->size_bytes);
	return result != CRYPT_OK || !m->last ? result : sha256_done(context, m->tag);
}

CB_OFFER(libtomcrypt, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(hash_state), .crypt = digest);

#endif
