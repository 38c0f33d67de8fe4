/* LibTomCrypt's CTR. Key setup takes an IV too, and encrypts it. Each message then sets its own. */

#include "ciphers.h"

#ifdef LTC_CTR_MODE

static int setkey(void *context, const struct cb_key *key)
{
	static const uint8_t no_iv[16];

	return ctr_start(cipher, no_iv, key->bytes, key->size_bytes, USUAL_ROUNDS,
			 CTR_COUNTER_BIG_ENDIAN, context);
}

static int ctr(void *context, struct cb_message *m)
{
	int result = m->first ? ctr_setiv(m->iv, m->iv_bytes, context) : CRYPT_OK;

	if (m->direction == CB_ENCRYPT) {
		return result ?: ctr_encrypt(m->in, m->out, m->size_bytes, context);
	}
	return result ?: ctr_decrypt(m->in, m->out, m->size_bytes, context);
}

CB_OFFER(libtomcrypt, AES, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CTR), .init = use_aes, .setkey = setkey, .crypt = ctr);
CB_OFFER(libtomcrypt, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CTR), .init = use_camellia, .setkey = setkey,
	 .crypt = ctr);
CB_OFFER(libtomcrypt, SEED, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CTR), .init = use_seed, .setkey = setkey, .crypt = ctr);
CB_OFFER(libtomcrypt, TWOFISH, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CTR), .init = use_twofish, .setkey = setkey,
	 .crypt = ctr);
CB_OFFER(libtomcrypt, BLOWFISH, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CTR), .init = use_blowfish, .setkey = setkey,
	 .crypt = ctr);
CB_OFFER(libtomcrypt, DES, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CTR), .init = use_des, .setkey = setkey, .crypt = ctr);
CB_OFFER(libtomcrypt, 3DES, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CTR), .init = use_3des, .setkey = setkey, .crypt = ctr);

#endif
