/* LibTomCrypt's CFB. Key setup takes an IV too, and encrypts it. Each message then sets its own. */

#include "ciphers.h"

#ifdef LTC_CFB_MODE

static int setkey(void *context, const struct cb_key *key)
{
	static const uint8_t no_iv[16];

	return cfb_start(cipher, no_iv, key->bytes, key->size_bytes, USUAL_ROUNDS, context);
}

static int cfb(void *context, struct cb_message *m)
{
	int result = m->first ? cfb_setiv(m->iv, m->iv_bytes, context) : CRYPT_OK;

	if (m->direction == CB_ENCRYPT) {
		return result ?: cfb_encrypt(m->in, m->out, m->size_bytes, context);
	}
	return result ?: cfb_decrypt(m->in, m->out, m->size_bytes, context);
}

CB_OFFER(libtomcrypt, AES, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CFB), .init = use_aes, .setkey = setkey, .crypt = cfb);
CB_OFFER(libtomcrypt, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CFB), .init = use_camellia, .setkey = setkey,
	 .crypt = cfb);
CB_OFFER(libtomcrypt, SEED, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CFB), .init = use_seed, .setkey = setkey, .crypt = cfb);
CB_OFFER(libtomcrypt, TWOFISH, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CFB), .init = use_twofish, .setkey = setkey,
	 .crypt = cfb);
CB_OFFER(libtomcrypt, BLOWFISH, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CFB), .init = use_blowfish, .setkey = setkey,
	 .crypt = cfb);
CB_OFFER(libtomcrypt, DES, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CFB), .init = use_des, .setkey = setkey, .crypt = cfb);
CB_OFFER(libtomcrypt, 3DES, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CFB), .init = use_3des, .setkey = setkey, .crypt = cfb);

#endif
