/* LibTomCrypt. Its modes take any registered cipher, so every cipher has all of them. */

#include "settings.h"

/* Each cipher's place in the library's table, once it is registered. */
static int8_t places[CB_BLOWFISH + 1];

/* A narrowed build's headers leave out the other ciphers' descriptors. */
#define DEFINE_INIT(name, cipher, descriptor)                                                      \
	extern const struct ltc_cipher_descriptor descriptor;                                      \
	static inline int name##_register(void)                                                    \
	{                                                                                          \
		places[CB_##cipher] = register_cipher(&descriptor);                                \
		return places[CB_##cipher] < 0;                                                    \
	}

#define CALLS_WITH(flags_, name, mode, state)                                                      \
	.flags = flags_, .alignment_bytes = 1, .context_bytes = sizeof(state),                     \
	.init = name##_register, .setkey = mode##_setkey, .crypt = mode##_piece
#define CALLS(name, mode, state) CALLS_WITH(CB_STREAMS, name, mode, state)
#define CCM_CALLS(name)          CALLS_WITH(CB_STREAMS_IF_LINKED, name, ccm, struct ccm)

#define CRYPT_PIECE(mode, m, context)                                                              \
	(m->direction == CB_ENCRYPT ? mode##_encrypt : mode##_decrypt)(m->in, m->out,              \
								       m->size_bytes, context)

/* Setting a key takes an IV too, and in CTR, CFB and OFB encrypts it. Each message then sets its
 * own. */
#define DEFINE_CHAINED_MODE(mode, ...)                                                             \
	static int mode##_setkey(void *context, const struct cb_key *key)                          \
	{                                                                                          \
		static const uint8_t no_iv[16];                                                    \
                                                                                                   \
		return mode##_start(places[key->cipher], no_iv, key->bytes, key->size_bytes,       \
				    __VA_ARGS__);                                                  \
	}                                                                                          \
	static int mode##_piece(void *context, struct cb_message *m)                               \
	{                                                                                          \
		int result = m->first ? mode##_setiv(m->iv, m->iv_bytes, context) : CRYPT_OK;      \
                                                                                                   \
		return result ?: CRYPT_PIECE(mode, m, context);                                    \
	}

/* GCM and CCM take the plaintext first in either direction, and neither buffer as const. */
#define PLAIN(m)  (m->direction == CB_ENCRYPT ? (uint8_t *)m->in : m->out)
#define SEALED(m) (m->direction == CB_ENCRYPT ? m->out : (uint8_t *)m->in)
#define WAY(m)    (m->direction == CB_ENCRYPT ? LTC_ENCRYPT : LTC_DECRYPT)

#define USUAL_ROUNDS 0

#ifdef ENCRYPT_ONLY
#define AES_DESCRIPTOR aes_enc_desc
#else
#define AES_DESCRIPTOR aes_desc
#endif

DEFINE_INIT(aes, AES, AES_DESCRIPTOR)
DEFINE_INIT(camellia, CAMELLIA, camellia_desc)
DEFINE_INIT(seed, SEED, kseed_desc)
DEFINE_INIT(twofish, TWOFISH, twofish_desc)
DEFINE_INIT(blowfish, BLOWFISH, blowfish_desc)
DEFINE_INIT(des, DES, des_desc)
DEFINE_INIT(des3, 3DES, des3_desc)

#define DEFINE_FINISH(mode)                                                                        \
	static int mode##_finish(mode##_state *state, struct cb_message *m)                        \
	{                                                                                          \
		uint8_t computed[16];                                                              \
		unsigned long tag_bytes = m->tag_bytes;                                            \
                                                                                                   \
		if (m->direction == CB_ENCRYPT) {                                                  \
			return mode##_done(state, m->tag, &tag_bytes);                             \
		}                                                                                  \
		return mode##_done(state, computed, &tag_bytes)                                    \
			       ?: mem_neq(computed, m->tag, m->tag_bytes);                         \
	}

#ifdef LTC_ECB_MODE
static int ecb_setkey(void *context, const struct cb_key *key)
{
	return ecb_start(places[key->cipher], key->bytes, key->size_bytes, USUAL_ROUNDS, context);
}

static int ecb_piece(void *context, struct cb_message *m)
{
	return CRYPT_PIECE(ecb, m, context);
}

CB_OFFER(libtomcrypt, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(aes, ecb, symmetric_ECB));
CB_OFFER(libtomcrypt, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(camellia, ecb, symmetric_ECB));
CB_OFFER(libtomcrypt, SEED, ECB, CB_ANY_KEY, CB_BOTH, CALLS(seed, ecb, symmetric_ECB));
CB_OFFER(libtomcrypt, TWOFISH, ECB, CB_ANY_KEY, CB_BOTH, CALLS(twofish, ecb, symmetric_ECB));
CB_OFFER(libtomcrypt, BLOWFISH, ECB, CB_ANY_KEY, CB_BOTH, CALLS(blowfish, ecb, symmetric_ECB));
CB_OFFER(libtomcrypt, DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(des, ecb, symmetric_ECB));
CB_OFFER(libtomcrypt, 3DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(des3, ecb, symmetric_ECB));
#endif

#ifdef LTC_CBC_MODE
DEFINE_CHAINED_MODE(cbc, USUAL_ROUNDS, context)

CB_OFFER(libtomcrypt, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(aes, cbc, symmetric_CBC));
CB_OFFER(libtomcrypt, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(camellia, cbc, symmetric_CBC));
CB_OFFER(libtomcrypt, SEED, CBC, CB_ANY_KEY, CB_BOTH, CALLS(seed, cbc, symmetric_CBC));
CB_OFFER(libtomcrypt, TWOFISH, CBC, CB_ANY_KEY, CB_BOTH, CALLS(twofish, cbc, symmetric_CBC));
CB_OFFER(libtomcrypt, BLOWFISH, CBC, CB_ANY_KEY, CB_BOTH, CALLS(blowfish, cbc, symmetric_CBC));
CB_OFFER(libtomcrypt, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des, cbc, symmetric_CBC));
CB_OFFER(libtomcrypt, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des3, cbc, symmetric_CBC));
#endif

#ifdef LTC_CTR_MODE
DEFINE_CHAINED_MODE(ctr, USUAL_ROUNDS, CTR_COUNTER_BIG_ENDIAN, context)

CB_OFFER(libtomcrypt, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(aes, ctr, symmetric_CTR));
CB_OFFER(libtomcrypt, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(camellia, ctr, symmetric_CTR));
CB_OFFER(libtomcrypt, SEED, CTR, CB_ANY_KEY, CB_BOTH, CALLS(seed, ctr, symmetric_CTR));
CB_OFFER(libtomcrypt, TWOFISH, CTR, CB_ANY_KEY, CB_BOTH, CALLS(twofish, ctr, symmetric_CTR));
CB_OFFER(libtomcrypt, BLOWFISH, CTR, CB_ANY_KEY, CB_BOTH, CALLS(blowfish, ctr, symmetric_CTR));
CB_OFFER(libtomcrypt, DES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(des, ctr, symmetric_CTR));
CB_OFFER(libtomcrypt, 3DES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(des3, ctr, symmetric_CTR));
#endif

#ifdef LTC_CFB_MODE
DEFINE_CHAINED_MODE(cfb, USUAL_ROUNDS, context)

CB_OFFER(libtomcrypt, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(aes, cfb, symmetric_CFB));
CB_OFFER(libtomcrypt, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(camellia, cfb, symmetric_CFB));
CB_OFFER(libtomcrypt, SEED, CFB, CB_ANY_KEY, CB_BOTH, CALLS(seed, cfb, symmetric_CFB));
CB_OFFER(libtomcrypt, TWOFISH, CFB, CB_ANY_KEY, CB_BOTH, CALLS(twofish, cfb, symmetric_CFB));
CB_OFFER(libtomcrypt, BLOWFISH, CFB, CB_ANY_KEY, CB_BOTH, CALLS(blowfish, cfb, symmetric_CFB));
CB_OFFER(libtomcrypt, DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(des, cfb, symmetric_CFB));
CB_OFFER(libtomcrypt, 3DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(des3, cfb, symmetric_CFB));
#endif

#ifdef LTC_OFB_MODE
DEFINE_CHAINED_MODE(ofb, USUAL_ROUNDS, context)

CB_OFFER(libtomcrypt, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(aes, ofb, symmetric_OFB));
CB_OFFER(libtomcrypt, CAMELLIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(camellia, ofb, symmetric_OFB));
CB_OFFER(libtomcrypt, SEED, OFB, CB_ANY_KEY, CB_BOTH, CALLS(seed, ofb, symmetric_OFB));
CB_OFFER(libtomcrypt, TWOFISH, OFB, CB_ANY_KEY, CB_BOTH, CALLS(twofish, ofb, symmetric_OFB));
CB_OFFER(libtomcrypt, BLOWFISH, OFB, CB_ANY_KEY, CB_BOTH, CALLS(blowfish, ofb, symmetric_OFB));
CB_OFFER(libtomcrypt, DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(des, ofb, symmetric_OFB));
CB_OFFER(libtomcrypt, 3DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(des3, ofb, symmetric_OFB));
#endif

#ifdef LTC_GCM_MODE
DEFINE_FINISH(gcm)

static int gcm_setkey(void *context, const struct cb_key *key)
{
	return gcm_init(context, places[key->cipher], key->bytes, key->size_bytes);
}

static int gcm_piece(void *context, struct cb_message *m)
{
	int result = CRYPT_OK;

	if (m->first) {
		result = gcm_reset(context);
		result = result ?: gcm_add_iv(context, m->iv, m->iv_bytes);
		result = result ?: gcm_add_aad(context, m->aad, m->aad_bytes);
	}
	result = result ?: gcm_process(context, PLAIN(m), m->size_bytes, SEALED(m), WAY(m));
	return result != CRYPT_OK || !m->last ? result : gcm_finish(context, m);
}

CB_OFFER(libtomcrypt, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(aes, gcm, gcm_state));
CB_OFFER(libtomcrypt, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, CALLS(camellia, gcm, gcm_state));
CB_OFFER(libtomcrypt, SEED, GCM, CB_ANY_KEY, CB_BOTH, CALLS(seed, gcm, gcm_state));
CB_OFFER(libtomcrypt, TWOFISH, GCM, CB_ANY_KEY, CB_BOTH, CALLS(twofish, gcm, gcm_state));
#endif

#ifdef LTC_CCM_MODE
DEFINE_FINISH(ccm)

struct ccm {
	ccm_state state;
	const struct cb_key *key;
};

static int ccm_setkey(void *context, const struct cb_key *key)
{
	struct ccm *ccm = context;

	ccm->key = key;
	return cipher_descriptor[places[key->cipher]].setup(key->bytes, key->size_bytes,
							    USUAL_ROUNDS, &ccm->state.K);
}

/* ccm_init() takes the lengths with the key, so a message in pieces schedules the key again. */
static int ccm_stream(struct ccm *ccm, struct cb_message *m)
{
	const struct cb_key *key = ccm->key;
	int result = CRYPT_OK;

	if (m->first) {
		result = ccm_init(&ccm->state, places[key->cipher], key->bytes, key->size_bytes,
				  m->total_bytes, m->tag_bytes, m->aad_bytes);
		result = result ?: ccm_add_nonce(&ccm->state, m->iv, m->iv_bytes);
		result = result ?: ccm_add_aad(&ccm->state, m->aad, m->aad_bytes);
	}
	result = result ?: ccm_process(&ccm->state, PLAIN(m), m->size_bytes, SEALED(m), WAY(m));
	return result != CRYPT_OK || !m->last ? result : ccm_finish(&ccm->state, m);
}

/* To decrypt, ccm_memory() takes a buffer of the message's size from the heap. */
static int ccm_piece(void *context, struct cb_message *m)
{
	struct ccm *ccm = context;
	unsigned long tag_bytes = m->tag_bytes;

	if (!m->first || !m->last) {
		return CB_STREAMING ? ccm_stream(ccm, m) : CB_UNSUPPORTED;
	}
	return ccm_memory(places[ccm->key->cipher], NULL, 0, &ccm->state.K, m->iv, m->iv_bytes,
			  m->aad, m->aad_bytes, PLAIN(m), m->size_bytes, SEALED(m), m->tag,
			  &tag_bytes, WAY(m));
}

CB_OFFER(libtomcrypt, AES, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(aes));
CB_OFFER(libtomcrypt, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(camellia));
CB_OFFER(libtomcrypt, SEED, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(seed));
CB_OFFER(libtomcrypt, TWOFISH, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(twofish));
#endif

#ifdef LTC_OMAC
struct cmac {
	omac_state state;
	const struct cb_key *key;
};

static int cmac_setkey(void *context, const struct cb_key *key)
{
	((struct cmac *)context)->key = key;
	return CRYPT_OK;
}

/* Its OMAC is CMAC. A digest ends the cipher, so each message schedules the key again. */
static int cmac_piece(void *context, struct cb_message *m)
{
	struct cmac *cmac = context;
	const struct cb_key *key = cmac->key;
	unsigned long tag_bytes = m->tag_bytes;
	int result = CRYPT_OK;

	if (m->first) {
		result = omac_init(&cmac->state, places[key->cipher], key->bytes, key->size_bytes);
	}
	result = result ?: omac_process(&cmac->state, m->in, m->size_bytes);
	return result != CRYPT_OK || !m->last ? result
					      : omac_done(&cmac->state, m->tag, &tag_bytes);
}

CB_OFFER(libtomcrypt, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(aes, cmac, struct cmac));
#endif
