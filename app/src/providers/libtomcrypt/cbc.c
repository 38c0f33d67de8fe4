/* LibTomCrypt's CBC. Key setup takes an IV too. Each message then sets its own. */

#include "ciphers.h"

#ifdef LTC_CBC_MODE

static int setkey(void *context, const struct cb_key *key)
{
	static const uint8_t no_iv[16];

	return cbc_start(cipher, no_iv, key->bytes, key->size_bytes, USUAL_ROUNDS, context);
}

static int cbc(void *context, struct cb_message *m)
{
	int result = m->first ? cbc_setiv(m->iv, m->iv_bytes, context) : CRYPT_OK;

	if (m->direction == CB_ENCRYPT) {
		return result ?: cbc_encrypt(m->in, m->out, m->size_bytes, context);
	}
	return result ?: cbc_decrypt(m->in, m->out, m->size_bytes, context);
}

CB_OFFER(libtomcrypt, AES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CBC), .init = use_aes, .setkey = setkey, .crypt = cbc);
CB_OFFER(libtomcrypt, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CBC), .init = use_camellia, .setkey = setkey,
	 .crypt = cbc);
CB_OFFER(libtomcrypt, SEED, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CBC), .init = use_seed, .setkey = setkey, .crypt = cbc);
CB_OFFER(libtomcrypt, TWOFISH, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CBC), .init = use_twofish, .setkey = setkey,
	 .crypt = cbc);
CB_OFFER(libtomcrypt, BLOWFISH, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CBC), .init = use_blowfish, .setkey = setkey,
	 .crypt = cbc);
CB_OFFER(libtomcrypt, DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CBC), .init = use_des, .setkey = setkey, .crypt = cbc);
CB_OFFER(libtomcrypt, 3DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(symmetric_CBC), .init = use_3des, .setkey = setkey, .crypt = cbc);

#endif
