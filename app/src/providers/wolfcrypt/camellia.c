/* wolfCrypt's Camellia. */

#include "settings.h"

#ifdef HAVE_CAMELLIA

#include <wolfssl/wolfcrypt/camellia.h>

static int setkey(void *context, const struct cb_key *key)
{
	return wc_CamelliaSetKey(context, key->bytes, key->size_bytes, NULL);
}

static int ecb(void *context, struct cb_message *m)
{
	int result = 0;

	for (size_t at = 0; at < m->size_bytes && result == 0; at += 16) {
		result = m->direction == CB_ENCRYPT
				 ? wc_CamelliaEncryptDirect(context, m->out + at, m->in + at)
				 : wc_CamelliaDecryptDirect(context, m->out + at, m->in + at);
	}
	return result;
}

static int cbc(void *context, struct cb_message *m)
{
	int result = m->first ? wc_CamelliaSetIV(context, m->iv) : 0;

	if (m->direction == CB_ENCRYPT) {
		return result ?: wc_CamelliaCbcEncrypt(context, m->out, m->in, m->size_bytes);
	}
	return result ?: wc_CamelliaCbcDecrypt(context, m->out, m->in, m->size_bytes);
}

CB_OFFER(wolfcrypt, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(Camellia), .setkey = setkey, .crypt = ecb);
CB_OFFER(wolfcrypt, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(Camellia), .setkey = setkey, .crypt = cbc);

#endif
