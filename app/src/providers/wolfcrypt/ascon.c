/* wolfCrypt's Ascon-AEAD128. It sets the key up again for every message. */

#include <string.h>

#include "settings.h"

#ifdef HAVE_ASCON

#include <wolfssl/wolfcrypt/ascon.h>

struct ascon {
	wc_AsconAEAD128 message;
	byte key[ASCON_AEAD128_KEY_SZ];
};

static int ascon_setkey(void *context, const struct cb_key *key)
{
	struct ascon *a = context;

	/* It can check only a whole tag. */
	if (key->tag_bytes != ASCON_AEAD128_TAG_SZ) {
		return CB_UNSUPPORTED;
	}
	memcpy(a->key, key->bytes, key->size_bytes);
	return 0;
}

static int ascon_crypt(void *context, struct cb_message *m)
{
	struct ascon *a = context;
	int result = 0;

	if (m->first) {
		result = wc_AsconAEAD128_Init(&a->message);
		result = result ?: wc_AsconAEAD128_SetKey(&a->message, a->key);
		result = result ?: wc_AsconAEAD128_SetNonce(&a->message, m->iv);
		result = result ?: wc_AsconAEAD128_SetAD(&a->message, m->aad, m->aad_bytes);
	}
	if (m->direction == CB_ENCRYPT) {
		result = result
				 ?: wc_AsconAEAD128_EncryptUpdate(&a->message, m->out, m->in,
								  m->size_bytes);
		return result != 0 || !m->last ? result
					       : wc_AsconAEAD128_EncryptFinal(&a->message, m->tag);
	}
	result = result ?: wc_AsconAEAD128_DecryptUpdate(&a->message, m->out, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : wc_AsconAEAD128_DecryptFinal(&a->message, m->tag);
}

CB_OFFER(wolfcrypt, ASCON, AEAD, CB_128, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct ascon), .setkey = ascon_setkey, .crypt = ascon_crypt);

#endif
