/* Mbed TLS 3.6's SHA-384 and SHA-512. */

#include <mbedtls/sha512.h>

#include "settings.h"

static int sha512_prepare(void *context)
{
	mbedtls_sha512_init(context);
	return 0;
}

static void sha512_release(void *context)
{
	mbedtls_sha512_free(context);
}

static int sha384_digest(void *context, struct cb_message *m)
{
	int result = m->first ? mbedtls_sha512_starts(context, /* is384 = */ 1) : 0;

	result = result ?: mbedtls_sha512_update(context, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : mbedtls_sha512_finish(context, m->digest);
}

CB_OFFER_ONE(mbedtls, SHA_384_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(mbedtls_sha512_context), .prepare = sha512_prepare,
	     .digest = sha384_digest, .release = sha512_release);

static int sha512_digest(void *context, struct cb_message *m)
{
	int result = m->first ? mbedtls_sha512_starts(context, /* is384 = */ 0) : 0;

	result = result ?: mbedtls_sha512_update(context, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : mbedtls_sha512_finish(context, m->digest);
}

CB_OFFER_ONE(mbedtls, SHA_512_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(mbedtls_sha512_context), .prepare = sha512_prepare,
	     .digest = sha512_digest, .release = sha512_release);
