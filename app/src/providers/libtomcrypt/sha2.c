/* LibTomCrypt's SHA-2 hashes. */

#include "settings.h"

#ifdef LTC_SHA256
static int sha256(void *context, struct cb_message *m)
{
	int result = m->first ? sha256_init(context) : CRYPT_OK;

	result = result ?: sha256_process(context, m->in, m->size_bytes);
	return result != CRYPT_OK || !m->last ? result : sha256_done(context, m->digest);
}

CB_OFFER(libtomcrypt, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(hash_state), .digest = sha256);
#endif

#ifdef LTC_SHA384
static int sha384(void *context, struct cb_message *m)
{
	int result = m->first ? sha384_init(context) : CRYPT_OK;

	result = result ?: sha384_process(context, m->in, m->size_bytes);
	return result != CRYPT_OK || !m->last ? result : sha384_done(context, m->digest);
}

CB_OFFER_ONE(libtomcrypt, SHA_384_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(hash_state), .digest = sha384);
#endif

#ifdef LTC_SHA512
static int sha512(void *context, struct cb_message *m)
{
	int result = m->first ? sha512_init(context) : CRYPT_OK;

	result = result ?: sha512_process(context, m->in, m->size_bytes);
	return result != CRYPT_OK || !m->last ? result : sha512_done(context, m->digest);
}

CB_OFFER_ONE(libtomcrypt, SHA_512_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(hash_state), .digest = sha512);
#endif
