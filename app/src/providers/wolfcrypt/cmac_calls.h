/* wolfCrypt's CMAC. It sets the key up again for every message. */

#ifndef CIPHERBENCH_WOLFCRYPT_CMAC_CALLS_H_
#define CIPHERBENCH_WOLFCRYPT_CMAC_CALLS_H_

#include <string.h>

#include "settings.h"

#ifdef WOLFSSL_CMAC

#include <wolfssl/wolfcrypt/cmac.h>

struct cmac {
	Cmac message;
	byte key[32];
	word32 key_bytes;
};

static int cmac_setkey(void *context, const struct cb_key *key)
{
	struct cmac *c = context;

	memcpy(c->key, key->bytes, key->size_bytes);
	c->key_bytes = key->size_bytes;
	return 0;
}

static int cmac(void *context, struct cb_message *m)
{
	struct cmac *c = context;
	word32 digest_bytes = m->digest_bytes;
	int result = 0;

	if (m->first) {
		result = wc_InitCmac(&c->message, c->key, c->key_bytes, WC_CMAC_AES, NULL);
	}
	result = result ?: wc_CmacUpdate(&c->message, m->in, m->size_bytes);
	return result != 0 || !m->last ? result
				       : wc_CmacFinal(&c->message, m->digest, &digest_bytes);
}

#endif

#endif
