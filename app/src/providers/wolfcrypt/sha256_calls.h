/* wolfCrypt's SHA-256. */

#ifndef CIPHERBENCH_WOLFCRYPT_SHA256_CALLS_H_
#define CIPHERBENCH_WOLFCRYPT_SHA256_CALLS_H_

#include "settings.h"

#include <wolfssl/wolfcrypt/sha256.h>

static int sha256_digest(void *context, struct cb_message *m)
{
	int result = m->first ? wc_InitSha256(context) : 0;

	result = result ?: wc_Sha256Update(context, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : wc_Sha256Final(context, m->tag);
}

#define SHA256_CALLS                                                                               \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(wc_Sha256),             \
	.crypt = sha256_digest

#endif
