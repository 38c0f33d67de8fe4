/* wolfCrypt's portable C. Its SM4 and ARIA are not in its release. */

#include "aes_calls.h"
#include "chachapoly_calls.h"
#include "cmac_calls.h"
#include "sha256_calls.h"

#include <wolfssl/wolfcrypt/camellia.h>
#include <wolfssl/wolfcrypt/des3.h>

#if CB_WANTS(ECB)
CB_OFFER(wolfcrypt, AES, ECB, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_ecb));
#endif
#if CB_WANTS(CBC)
CB_OFFER(wolfcrypt, AES, CBC, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_cbc),
	 .flags = CB_STREAMS);
#endif
#if CB_WANTS(CTR)
CB_OFFER(wolfcrypt, AES, CTR, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_ctr),
	 .flags = CB_STREAMS);
#endif
#if CB_WANTS(CFB)
CB_OFFER(wolfcrypt, AES, CFB, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_cfb),
	 .flags = CB_STREAMS);
#endif
#if CB_WANTS(OFB)
CB_OFFER(wolfcrypt, AES, OFB, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_ofb),
	 .flags = CB_STREAMS);
#endif
#if CB_WANTS(GCM)
CB_OFFER(wolfcrypt, AES, GCM, CB_ANY_KEY, CB_BOTH, AES_CALLS(gcm_setkey, gcm_crypt),
	 .flags = GCM_FLAGS);
#endif
#if CB_WANTS(CCM)
CB_OFFER(wolfcrypt, AES, CCM, CB_ANY_KEY, CB_BOTH, AES_CALLS(ccm_setkey, ccm_crypt));
#endif
#if CB_WANTS(CMAC)
CB_OFFER(wolfcrypt, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CALLS);
#endif
#ifdef HAVE_CHACHA
CB_OFFER(wolfcrypt, CHACHA20, POLY1305, CB_256, CB_BOTH, CHACHAPOLY_CALLS, .alignment_bytes = 1);
#endif
CB_OFFER(wolfcrypt, SHA, HASH, CB_256, CB_DIGEST, SHA256_CALLS);

#define CALLS(type, name, mode)                                                                    \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(type),                  \
	.setkey = name##_setkey, .crypt = name##_##mode

#ifdef HAVE_CAMELLIA
static int camellia_setkey(void *context, const struct cb_key *key)
{
	return wc_CamelliaSetKey(context, key->bytes, key->size_bytes, NULL);
}

static int camellia_ecb(void *context, struct cb_message *m)
{
	int (*block)(Camellia *, byte *, const byte *) =
		m->direction == CB_ENCRYPT ? wc_CamelliaEncryptDirect : wc_CamelliaDecryptDirect;
	int result = 0;

	for (size_t done = 0; done < m->size_bytes && result == 0; done += 16) {
		result = block(context, m->out + done, m->in + done);
	}
	return result;
}

static int camellia_cbc(void *context, struct cb_message *m)
{
	int result = m->first ? wc_CamelliaSetIV(context, m->iv) : 0;

	return result ?: CRYPT_PIECE(wc_CamelliaCbc, m, context);
}

CB_OFFER(wolfcrypt, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(Camellia, camellia, ecb));
CB_OFFER(wolfcrypt, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(Camellia, camellia, cbc));
#endif

#define DES_WAY(key) (cb_needs_inverse(key) ? DES_DECRYPTION : DES_ENCRYPTION)

static int des_setkey(void *context, const struct cb_key *key)
{
	return wc_Des_SetKey(context, key->bytes, NULL, DES_WAY(key));
}

static int des3_setkey(void *context, const struct cb_key *key)
{
	return wc_Des3Init(context, NULL, INVALID_DEVID)
		       ?: wc_Des3_SetKey(context, key->bytes, NULL, DES_WAY(key));
}

/* The key schedule decides the direction of ECB. */
#define DEFINE_DES(name, prefix)                                                                   \
	static int name##_ecb(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		return prefix##_EcbEncrypt(context, m->out, m->in, m->size_bytes);                 \
	}                                                                                          \
	static int name##_cbc(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		if (m->first) {                                                                    \
			prefix##_SetIV(context, m->iv);                                            \
		}                                                                                  \
		return CRYPT_PIECE(prefix##_Cbc, m, context);                                      \
	}

DEFINE_DES(des, wc_Des)
DEFINE_DES(des3, wc_Des3)

CB_OFFER(wolfcrypt, DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(Des, des, ecb));
CB_OFFER(wolfcrypt, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(Des, des, cbc));
CB_OFFER(wolfcrypt, 3DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(Des3, des3, ecb));
CB_OFFER(wolfcrypt, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(Des3, des3, cbc));
