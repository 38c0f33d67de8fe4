/* Mbed TLS 3.6's SHA-256. */

#include <mbedtls/sha256.h>

#include "settings.h"

static int sha256_prepare(void *context)
{
	mbedtls_sha256_init(context);
	return 0;
}

static void sha256_release(void *context)
{
	mbedtls_sha256_free(context);
}

static int sha256_digest(void *context, struct cb_message *m)
{
	int result = m->first ? mbedtls_sha256_starts(context, /* is224 = */ 0) : 0;

	result = result ?: mbedtls_sha256_update(context, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : mbedtls_sha256_finish(context, m->digest);
}

CB_OFFER_ONE(mbedtls, SHA_256_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(mbedtls_sha256_context), .prepare = sha256_prepare,
	     .digest = sha256_digest, .release = sha256_release);
