/* Mbed TLS 3.6's SHA-256. */

#include "settings.h"

#ifdef MBEDTLS_SHA256_C

#include <mbedtls/sha256.h>

#define NOT_SHA_224 0

static int start(void *context, const struct cb_key *key)
{
	(void)key;
	mbedtls_sha256_init(context);
	return 0;
}

static int digest(void *context, struct cb_message *m)
{
	int result = m->first ? mbedtls_sha256_starts(context, NOT_SHA_224) : 0;

	result = result ?: mbedtls_sha256_update(context, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : mbedtls_sha256_finish(context, m->tag);
}

static void release(void *context)
{
	mbedtls_sha256_free(context);
}

CB_OFFER(mbedtls, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(mbedtls_sha256_context), .setkey = start, .crypt = digest,
	 .release = release);

#endif
