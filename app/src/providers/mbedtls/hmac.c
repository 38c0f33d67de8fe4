/* Mbed TLS 3.6's HMAC and HKDF, which take their hash's context and the padded keys from the heap.
 */

#include <mbedtls/hkdf.h>
#include <mbedtls/md.h>

#include "settings.h"

static int hmac_prepare(void *context)
{
	mbedtls_md_init(context);
	return mbedtls_md_setup(context, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256),
				/* hmac = */ 1);
}

static void hmac_release(void *context)
{
	mbedtls_md_free(context);
}

static int hmac_setkey(void *context, const struct cb_key *key)
{
	return mbedtls_md_hmac_starts(context, key->bytes, key->size_bytes);
}

/* The library keeps the two padded keys and not their hashes, so each message hashes both. */
static int hmac_digest(void *context, struct cb_message *m)
{
	int result = m->first ? mbedtls_md_hmac_reset(context) : 0;

	result = result ?: mbedtls_md_hmac_update(context, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : mbedtls_md_hmac_finish(context, m->digest);
}

CB_OFFER_ONE(mbedtls, SHA_256_HMAC, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(mbedtls_md_context_t), .prepare = hmac_prepare,
	     .setkey = hmac_setkey, .digest = hmac_digest, .release = hmac_release);

static int hkdf_derive(void *context, struct cb_derivation *d)
{
	(void)context;
	return mbedtls_hkdf(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), d->salt, d->salt_bytes,
			    d->secret, d->secret_bytes, d->info, d->info_bytes, d->out,
			    d->size_bytes);
}

CB_OFFER_ONE(mbedtls, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1, .derive = hkdf_derive);
