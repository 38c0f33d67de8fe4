/* LibTomCrypt's ECB. */

#include "ciphers.h"

#ifdef LTC_ECB_MODE

static int setkey(void *context, const struct cb_key *key)
{
	return ecb_start(cipher, key->bytes, key->size_bytes, USUAL_ROUNDS, context);
}

static int ecb(void *context, struct cb_message *m)
{
	return m->direction == CB_ENCRYPT ? ecb_encrypt(m->in, m->out, m->size_bytes, context)
					  : ecb_decrypt(m->in, m->out, m->size_bytes, context);
}

CB_OFFER(libtomcrypt, AES, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_ECB), .init = use_aes, .setkey = setkey, .crypt = ecb);
CB_OFFER(libtomcrypt, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_ECB), .init = use_camellia, .setkey = setkey,
	 .crypt = ecb);
CB_OFFER(libtomcrypt, SEED, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_ECB), .init = use_seed, .setkey = setkey, .crypt = ecb);
CB_OFFER(libtomcrypt, TWOFISH, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_ECB), .init = use_twofish, .setkey = setkey,
	 .crypt = ecb);
CB_OFFER(libtomcrypt, BLOWFISH, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_ECB), .init = use_blowfish, .setkey = setkey,
	 .crypt = ecb);
CB_OFFER(libtomcrypt, DES, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_ECB), .init = use_des, .setkey = setkey, .crypt = ecb);
CB_OFFER(libtomcrypt, 3DES, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_ECB), .init = use_3des, .setkey = setkey, .crypt = ecb);

#endif
