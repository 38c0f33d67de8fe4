/* LibTomCrypt's GCM. */

#include "ciphers.h"

#ifdef LTC_GCM_MODE

static int setkey(void *context, const struct cb_key *key)
{
	return gcm_init(context, cipher, key->bytes, key->size_bytes);
}

/* gcm_process() takes the plaintext first in either direction, and neither buffer as const. */
static int gcm(void *context, struct cb_message *m)
{
	uint8_t *in = (uint8_t *)m->in;
	uint8_t computed[16];
	unsigned long tag_bytes = m->tag_bytes;
	int result = CRYPT_OK;

	if (m->first) {
		result = gcm_reset(context);
		result = result ?: gcm_add_iv(context, m->iv, m->iv_bytes);
		result = result ?: gcm_add_aad(context, m->aad, m->aad_bytes);
	}
	if (m->direction == CB_ENCRYPT) {
		result = result ?: gcm_process(context, in, m->size_bytes, m->out, GCM_ENCRYPT);
		return result != CRYPT_OK || !m->last ? result
						      : gcm_done(context, m->tag, &tag_bytes);
	}
	result = result ?: gcm_process(context, m->out, m->size_bytes, in, GCM_DECRYPT);
	if (result != CRYPT_OK || !m->last) {
		return result;
	}
	return gcm_done(context, computed, &tag_bytes) ?: mem_neq(computed, m->tag, m->tag_bytes);
}

CB_OFFER(libtomcrypt, AES, GCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(gcm_state), .init = use_aes, .setkey = setkey, .crypt = gcm);
CB_OFFER(libtomcrypt, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(gcm_state), .init = use_camellia, .setkey = setkey, .crypt = gcm);
CB_OFFER(libtomcrypt, SEED, GCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(gcm_state), .init = use_seed, .setkey = setkey, .crypt = gcm);
CB_OFFER(libtomcrypt, TWOFISH, GCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(gcm_state), .init = use_twofish, .setkey = setkey, .crypt = gcm);

#endif
