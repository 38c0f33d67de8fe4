/* wolfCrypt's CMAC. A digest spends the state, so each message schedules the key again. */

#ifndef CIPHERBENCH_WOLFCRYPT_CMAC_CALLS_H_
#define CIPHERBENCH_WOLFCRYPT_CMAC_CALLS_H_

#include "settings.h"

#ifdef WOLFSSL_CMAC

#include <wolfssl/wolfcrypt/cmac.h>

struct cmac {
	Cmac message;
	const struct cb_key *key;
};

static int cmac_setkey(void *context, const struct cb_key *key)
{
	((struct cmac *)context)->key = key;
	return 0;
}

static int cmac_digest(void *context, struct cb_message *m)
{
	struct cmac *c = context;
	word32 tag_bytes = m->tag_bytes;
	int result = 0;

	if (m->first) {
		result = wc_InitCmac(&c->message, c->key->bytes, c->key->size_bytes, WC_CMAC_AES,
				     NULL);
	}
	result = result ?: wc_CmacUpdate(&c->message, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : wc_CmacFinal(&c->message, m->tag, &tag_bytes);
}

#define CMAC_CALLS                                                                                 \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(struct cmac),           \
	.setkey = cmac_setkey, .crypt = cmac_digest

#endif

#endif
