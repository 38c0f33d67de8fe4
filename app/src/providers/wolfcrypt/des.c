/* wolfCrypt's DES and 3DES. The key schedule decides the direction of ECB. */

#include "settings.h"

#include <wolfssl/wolfcrypt/des3.h>

static int des_setkey(void *context, const struct cb_key *key)
{
	return wc_Des_SetKey(context, key->bytes, NULL,
			     cb_needs_inverse(key) ? DES_DECRYPTION : DES_ENCRYPTION);
}

static int des_ecb(void *context, struct cb_message *m)
{
	return wc_Des_EcbEncrypt(context, m->out, m->in, m->size_bytes);
}

static int des_cbc(void *context, struct cb_message *m)
{
	if (m->first) {
		wc_Des_SetIV(context, m->iv);
	}
	return m->direction == CB_ENCRYPT
		       ? wc_Des_CbcEncrypt(context, m->out, m->in, m->size_bytes)
		       : wc_Des_CbcDecrypt(context, m->out, m->in, m->size_bytes);
}

static int des3_prepare(void *context)
{
	return wc_Des3Init(context, NULL, INVALID_DEVID);
}

static int des3_setkey(void *context, const struct cb_key *key)
{
	return wc_Des3_SetKey(context, key->bytes, NULL,
			      cb_needs_inverse(key) ? DES_DECRYPTION : DES_ENCRYPTION);
}

static int des3_ecb(void *context, struct cb_message *m)
{
	return wc_Des3_EcbEncrypt(context, m->out, m->in, m->size_bytes);
}

static int des3_cbc(void *context, struct cb_message *m)
{
	int result = m->first ? wc_Des3_SetIV(context, m->iv) : 0;

	if (m->direction == CB_ENCRYPT) {
		return result ?: wc_Des3_CbcEncrypt(context, m->out, m->in, m->size_bytes);
	}
	return result ?: wc_Des3_CbcDecrypt(context, m->out, m->in, m->size_bytes);
}

CB_OFFER(wolfcrypt, DES, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(Des), .setkey = des_setkey, .crypt = des_ecb);
CB_OFFER(wolfcrypt, DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(Des), .setkey = des_setkey, .crypt = des_cbc);
CB_OFFER(wolfcrypt, 3DES, ECB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(Des3), .prepare = des3_prepare, .setkey = des3_setkey,
	 .crypt = des3_ecb);
CB_OFFER(wolfcrypt, 3DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(Des3), .prepare = des3_prepare, .setkey = des3_setkey,
	 .crypt = des3_cbc);
