/* Passes an offer's calls on to Mbed TLS's offer of the same algorithm. */

#include <string.h>

#include <cipherbench/provider.h>

extern const struct cb_offer cb_offer_mbedtls_AES_CBC, cb_offer_mbedtls_AES_CTR,
	cb_offer_mbedtls_AES_GCM, cb_offer_mbedtls_AES_CMAC, cb_offer_mbedtls_SHA_HASH,
	cb_offer_mbedtls_CHACHA20_POLY1305;

CB_LIBRARY("planted messages", "", "");

static const struct cb_offer *right;

static int setkey(void *context, const struct cb_key *key)
{
	static const struct cb_offer *const by_mode[] = {
		[CB_CBC] = &cb_offer_mbedtls_AES_CBC,
		[CB_CTR] = &cb_offer_mbedtls_AES_CTR,
		[CB_GCM] = &cb_offer_mbedtls_AES_GCM,
		[CB_POLY1305] = &cb_offer_mbedtls_CHACHA20_POLY1305,
		[CB_CMAC] = &cb_offer_mbedtls_AES_CMAC,
		[CB_HASH] = &cb_offer_mbedtls_SHA_HASH,
	};

	right = by_mode[key->mode];
	return right->setkey != NULL ? right->setkey(context, key) : 0;
}

static int pass_on(void *context, struct cb_message *m)
{
	return right->crypt(context, m);
}

static void release(void *context)
{
	if (right->release != NULL) {
		right->release(context);
	}
}

#define WITH(key_call, call)                                                                       \
	.context_bytes = 1024, .setkey = key_call, .crypt = call, .release = release
#define CALLS(call) WITH(setkey, call)
