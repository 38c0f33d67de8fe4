/* wolfCrypt's SHA-2 hashes, HMAC and HKDF. A digest leaves the state ready for the next message. */

#ifndef CIPHERBENCH_WOLFCRYPT_SHA_CALLS_H_
#define CIPHERBENCH_WOLFCRYPT_SHA_CALLS_H_

#include "settings.h"

#include <wolfssl/wolfcrypt/hmac.h>
#include <wolfssl/wolfcrypt/sha256.h>
#include <wolfssl/wolfcrypt/sha512.h>

static int sha256_prepare(void *context)
{
	return wc_InitSha256(context);
}

static int sha256(void *context, struct cb_message *m)
{
	int result = wc_Sha256Update(context, m->in, m->size_bytes);

	return result != 0 || !m->last ? result : wc_Sha256Final(context, m->digest);
}

#if CB_WANTS(384)
static int sha384_prepare(void *context)
{
	return wc_InitSha384(context);
}

static int sha384(void *context, struct cb_message *m)
{
	int result = wc_Sha384Update(context, m->in, m->size_bytes);

	return result != 0 || !m->last ? result : wc_Sha384Final(context, m->digest);
}
#endif

#if CB_WANTS(512)
static int sha512_prepare(void *context)
{
	return wc_InitSha512(context);
}

static int sha512(void *context, struct cb_message *m)
{
	int result = wc_Sha512Update(context, m->in, m->size_bytes);

	return result != 0 || !m->last ? result : wc_Sha512Final(context, m->digest);
}
#endif

#if CB_WANTS(HMAC)
static int hmac_prepare(void *context)
{
	return wc_HmacInit(context, NULL, INVALID_DEVID);
}

static int hmac_setkey(void *context, const struct cb_key *key)
{
	return wc_HmacSetKey(context, WC_SHA256, key->bytes, key->size_bytes);
}

static int hmac(void *context, struct cb_message *m)
{
	int result = wc_HmacUpdate(context, m->in, m->size_bytes);

	return result != 0 || !m->last ? result : wc_HmacFinal(context, m->digest);
}

static void hmac_release(void *context)
{
	wc_HmacFree(context);
}
#endif

#if CB_WANTS(HKDF)
static int hkdf(void *context, struct cb_derivation *d)
{
	(void)context;
	return wc_HKDF(WC_SHA256, d->secret, d->secret_bytes, d->salt, d->salt_bytes, d->info,
		       d->info_bytes, d->out, d->size_bytes);
}
#endif

#endif
