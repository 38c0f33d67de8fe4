/* LibTomCrypt's OFB. Key setup takes an IV too, and encrypts it. Each message then sets its own. */

#include "ciphers.h"

#ifdef LTC_OFB_MODE

static int setkey(void *context, const struct cb_key *key)
{
	static const uint8_t no_iv[16];

	return ofb_start(cipher, no_iv, key->bytes, key->size_bytes, USUAL_ROUNDS, context);
}

static int ofb(void *context, struct cb_message *m)
{
	int result = m->first ? ofb_setiv(m->iv, m->iv_bytes, context) : CRYPT_OK;

	if (m->direction == CB_ENCRYPT) {
		return result ?: ofb_encrypt(m->in, m->out, m->size_bytes, context);
	}
	return result ?: ofb_decrypt(m->in, m->out, m->size_bytes, context);
}

CB_OFFER(libtomcrypt, AES, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_OFB), .init = use_aes, .setkey = setkey, .crypt = ofb);
CB_OFFER(libtomcrypt, CAMELLIA, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_OFB), .init = use_camellia, .setkey = setkey,
	 .crypt = ofb);
CB_OFFER(libtomcrypt, SEED, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_OFB), .init = use_seed, .setkey = setkey, .crypt = ofb);
CB_OFFER(libtomcrypt, TWOFISH, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_OFB), .init = use_twofish, .setkey = setkey,
	 .crypt = ofb);
CB_OFFER(libtomcrypt, BLOWFISH, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_OFB), .init = use_blowfish, .setkey = setkey,
	 .crypt = ofb);
CB_OFFER(libtomcrypt, DES, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_OFB), .init = use_des, .setkey = setkey, .crypt = ofb);
CB_OFFER(libtomcrypt, 3DES, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_OFB), .init = use_3des, .setkey = setkey, .crypt = ofb);

#endif
