/* Nettle. Its modes take any cipher as a function, so every cipher has all of them. It has no OFB.
 */

#include "settings.h"

#include <nettle/aes.h>
#include <nettle/blowfish.h>
#include <nettle/camellia.h>
#include <nettle/cbc.h>
#include <nettle/ccm.h>
#include <nettle/cfb.h>
#include <nettle/cmac.h>
#include <nettle/ctr.h>
#include <nettle/des.h>
#include <nettle/gcm.h>
#include <nettle/memops.h>
#include <nettle/serpent.h>
#include <nettle/twofish.h>

#define HAS_SM4 (NETTLE_VERSION_MAJOR * 100 + NETTLE_VERSION_MINOR >= 309)
#if HAS_SM4
#include <nettle/sm4.h>
#endif

/* How every context starts. The key schedule follows it, and a mode's own state comes before. */
struct cipher {
	nettle_cipher_func *blocks;
	union nettle_block16 schedule[]; /* for its alignment */
};

struct gcm_state {
	struct gcm_key key;
	struct gcm_ctx message;
};

struct cmac_state {
	struct cmac128_key key;
	struct cmac128_ctx message;
};

/* The cipher that follows a mode's state. */
#define AFTER(state) ((struct cipher *)((state) + 1))

#define BLOCKS(function) ((nettle_cipher_func *)(function))

static int ecb(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	c->blocks(c->schedule, m->size_bytes, m->out, m->in);
	return 0;
}

static int cbc(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	(m->direction == CB_ENCRYPT ? cbc_encrypt : cbc_decrypt)(
		c->schedule, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	return 0;
}

static int ctr(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	ctr_crypt(c->schedule, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	return 0;
}

static int cfb(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	(m->direction == CB_ENCRYPT ? cfb_encrypt : cfb_decrypt)(
		c->schedule, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	return 0;
}

static int gcm(void *context, struct cb_message *m)
{
	struct gcm_state *state = context;
	const struct cipher *c = AFTER(state);
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[GCM_DIGEST_SIZE];

	if (m->first) {
		gcm_set_iv(&state->message, &state->key, m->iv_bytes, m->iv);
		gcm_update(&state->message, &state->key, m->aad_bytes, m->aad);
	}
	(encrypts ? gcm_encrypt : gcm_decrypt)(&state->message, &state->key, c->schedule, c->blocks,
					       m->size_bytes, m->out, m->in);
	if (!m->last) {
		return 0;
	}
	DIGEST(gcm_digest, m->tag_bytes, encrypts ? m->tag : computed, &state->message, &state->key,
	       c->schedule, c->blocks);
	return !encrypts && !memeql_sec(computed, m->tag, m->tag_bytes);
}

/* Builds of release 4 differ on whether this call takes the tag's length, so its type decides. */
typedef void ccm_whole_digest(struct ccm_ctx *, const void *, nettle_cipher_func *, uint8_t *);

static inline void ccm_digest_of_length(struct ccm_ctx *state, const void *schedule,
					nettle_cipher_func *blocks, size_t size, uint8_t *tag)
{
	ccm_whole_digest *call =
		_Generic(ccm_digest, ccm_whole_digest *: ccm_digest, default: NULL);

	(void)size;
	call(state, schedule, blocks, tag);
}

#define CCM_DIGEST                                                                                 \
	_Generic(ccm_digest, ccm_whole_digest *: ccm_digest_of_length, default: ccm_digest)

static int ccm(void *context, struct cb_message *m)
{
	struct ccm_ctx *state = context;
	const struct cipher *c = AFTER(state);
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[CCM_DIGEST_SIZE];

	if (m->first) {
		ccm_set_nonce(state, c->schedule, c->blocks, m->iv_bytes, m->iv, m->aad_bytes,
			      m->total_bytes, m->tag_bytes);
		ccm_update(state, c->schedule, c->blocks, m->aad_bytes, m->aad);
	}
	(encrypts ? ccm_encrypt : ccm_decrypt)(state, c->schedule, c->blocks, m->size_bytes, m->out,
					       m->in);
	if (!m->last) {
		return 0;
	}
	CCM_DIGEST(state, c->schedule, c->blocks, m->tag_bytes, encrypts ? m->tag : computed);
	return !encrypts && !memeql_sec(computed, m->tag, m->tag_bytes);
}

/*
 * Each cipher has name_forward() and name_inverse(), which set a key and return the function for
 * its blocks. Only ECB and CBC refer to the inverse, so that the other modes link without it.
 */
#define DEFINE_KEYS(name)                                                                          \
	static int name##_key_either(void *context, const struct cb_key *key)                      \
	{                                                                                          \
		struct cipher *c = context;                                                        \
                                                                                                   \
		c->blocks = cb_needs_inverse(key) ? name##_inverse(c->schedule, key)               \
						  : name##_forward(c->schedule, key);              \
		return 0;                                                                          \
	}                                                                                          \
	static int name##_key_forward(void *context, const struct cb_key *key)                     \
	{                                                                                          \
		struct cipher *c = context;                                                        \
                                                                                                   \
		c->blocks = name##_forward(c->schedule, key);                                      \
		return 0;                                                                          \
	}

#define DEFINE_WIDE_KEYS(name)                                                                     \
	DEFINE_KEYS(name)                                                                          \
	static int name##_key_gcm(void *context, const struct cb_key *key)                         \
	{                                                                                          \
		struct gcm_state *state = context;                                                 \
                                                                                                   \
		name##_key_forward(AFTER(state), key);                                             \
		gcm_set_key(&state->key, AFTER(state)->schedule, AFTER(state)->blocks);            \
		return 0;                                                                          \
	}                                                                                          \
	static int name##_key_ccm(void *context, const struct cb_key *key)                         \
	{                                                                                          \
		return name##_key_forward(AFTER((struct ccm_ctx *)context), key);                  \
	}

#define DEFINE_WAY(name, set_key, blocks)                                                          \
	static nettle_cipher_func *name(void *schedule, const struct cb_key *key)                  \
	{                                                                                          \
		set_key;                                                                           \
		return BLOCKS(blocks);                                                             \
	}

/* For the ciphers that have functions for each key size. */
#define DEFINE_SIZED_WAY(name, cipher, way, blocks)                                                \
	static nettle_cipher_func *name(void *schedule, const struct cb_key *key)                  \
	{                                                                                          \
		if (key->size_bytes == 16) {                                                       \
			cipher##128_set_##way##_key(schedule, key->bytes);                         \
			return BLOCKS(cipher##128_##blocks);                                       \
		}                                                                                  \
		if (key->size_bytes == 24) {                                                       \
			cipher##192_set_##way##_key(schedule, key->bytes);                         \
			return BLOCKS(cipher##192_##blocks);                                       \
		}                                                                                  \
		cipher##256_set_##way##_key(schedule, key->bytes);                                 \
		return BLOCKS(cipher##256_##blocks);                                               \
	}

/* For the ciphers whose one schedule serves both ways. A weak key is reported, but is still set. */
#define DEFINE_WAYS(name, ...)                                                                     \
	DEFINE_WAY(name##_forward, name##_set_key(schedule, __VA_ARGS__), name##_encrypt)          \
	DEFINE_WAY(name##_inverse, name##_set_key(schedule, __VA_ARGS__), name##_decrypt)

#define CALLS(schedule_, state_bytes, setkey_, crypt_)                                             \
	.flags = CB_STREAMS, .alignment_bytes = 1,                                                 \
	.context_bytes = state_bytes + sizeof(struct cipher) + sizeof(struct schedule_##_ctx),     \
	.init = INIT, .setkey = setkey_, .crypt = crypt_
#define EITHER(name, schedule, crypt)  CALLS(schedule, 0, name##_key_either, crypt)
#define FORWARD(name, schedule, crypt) CALLS(schedule, 0, name##_key_forward, crypt)
#define GCM_CALLS(name, schedule) CALLS(schedule, sizeof(struct gcm_state), name##_key_gcm, gcm)
#define CCM_CALLS(name, schedule) CALLS(schedule, sizeof(struct ccm_ctx), name##_key_ccm, ccm)

DEFINE_SIZED_WAY(aes_forward, aes, encrypt, encrypt)
DEFINE_SIZED_WAY(aes_inverse, aes, decrypt, decrypt)
DEFINE_WIDE_KEYS(aes)

#ifdef CB_UNIT_OFFER
/* Here the compiler knows the function, but not that two names are two functions. */
#define RUNS(c, function) __builtin_constant_p((c)->blocks == BLOCKS(function))
#else
#define RUNS(c, function) ((c)->blocks == BLOCKS(function))
#endif

/* CBC encryption has calls of its own for AES, which some processors have assembly for. */
static int aes_cbc(void *context, struct cb_message *m)
{
	const struct cipher *c = context;
	const void *schedule = c->schedule;

	if (RUNS(c, aes128_encrypt)) {
		cbc_aes128_encrypt(schedule, m->iv, m->size_bytes, m->out, m->in);
	} else if (RUNS(c, aes192_encrypt)) {
		cbc_aes192_encrypt(schedule, m->iv, m->size_bytes, m->out, m->in);
	} else if (RUNS(c, aes256_encrypt)) {
		cbc_aes256_encrypt(schedule, m->iv, m->size_bytes, m->out, m->in);
	} else {
		return cbc(context, m);
	}
	return 0;
}

static int aes_key_cmac(void *context, const struct cb_key *key)
{
	struct cmac_state *state = context;

	aes_key_forward(AFTER(state), key);
	cmac128_set_key(&state->key, AFTER(state)->schedule, AFTER(state)->blocks);
	return 0;
}

static int cmac(void *context, struct cb_message *m)
{
	struct cmac_state *state = context;
	const struct cipher *c = AFTER(state);

	if (m->first) {
		cmac128_init(&state->message);
	}
	cmac128_update(&state->message, c->schedule, c->blocks, m->size_bytes, m->in);
	if (m->last) {
		DIGEST(cmac128_digest, m->tag_bytes, m->tag, &state->message, &state->key,
		       c->schedule, c->blocks);
	}
	return 0;
}

#define CMAC_CALLS CALLS(aes256, sizeof(struct cmac_state), aes_key_cmac, cmac)

/* nettle_soft.c takes all of the above, for offers of its own. */
#ifndef CB_NETTLE_SOFT

CB_OFFER(nettle, AES, ECB, CB_ANY_KEY, CB_BOTH, EITHER(aes, aes256, ecb));
CB_OFFER(nettle, AES, CBC, CB_ANY_KEY, CB_BOTH, EITHER(aes, aes256, aes_cbc));
CB_OFFER(nettle, AES, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(aes, aes256, ctr));
CB_OFFER(nettle, AES, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(aes, aes256, cfb));
CB_OFFER(nettle, AES, GCM, CB_ANY_KEY, CB_BOTH, GCM_CALLS(aes, aes256));
CB_OFFER(nettle, AES, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(aes, aes256));
CB_OFFER(nettle, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CALLS);

DEFINE_SIZED_WAY(camellia_forward, camellia, encrypt, crypt)
DEFINE_SIZED_WAY(camellia_inverse, camellia, decrypt, crypt)
DEFINE_WIDE_KEYS(camellia)

CB_OFFER(nettle, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, EITHER(camellia, camellia256, ecb));
CB_OFFER(nettle, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, EITHER(camellia, camellia256, cbc));
CB_OFFER(nettle, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(camellia, camellia256, ctr));
CB_OFFER(nettle, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(camellia, camellia256, cfb));
CB_OFFER(nettle, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, GCM_CALLS(camellia, camellia256));
CB_OFFER(nettle, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(camellia, camellia256));

#if HAS_SM4
DEFINE_WAY(sm4_forward, sm4_set_encrypt_key(schedule, key->bytes), sm4_crypt)
DEFINE_WAY(sm4_inverse, sm4_set_decrypt_key(schedule, key->bytes), sm4_crypt)
DEFINE_WIDE_KEYS(sm4)

CB_OFFER(nettle, SM4, ECB, CB_ANY_KEY, CB_BOTH, EITHER(sm4, sm4, ecb));
CB_OFFER(nettle, SM4, CBC, CB_ANY_KEY, CB_BOTH, EITHER(sm4, sm4, cbc));
CB_OFFER(nettle, SM4, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(sm4, sm4, ctr));
CB_OFFER(nettle, SM4, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(sm4, sm4, cfb));
CB_OFFER(nettle, SM4, GCM, CB_ANY_KEY, CB_BOTH, GCM_CALLS(sm4, sm4));
CB_OFFER(nettle, SM4, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(sm4, sm4));
#endif

DEFINE_WAYS(serpent, key->size_bytes, key->bytes)
DEFINE_WIDE_KEYS(serpent)

CB_OFFER(nettle, SERPENT, ECB, CB_ANY_KEY, CB_BOTH, EITHER(serpent, serpent, ecb));
CB_OFFER(nettle, SERPENT, CBC, CB_ANY_KEY, CB_BOTH, EITHER(serpent, serpent, cbc));
CB_OFFER(nettle, SERPENT, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(serpent, serpent, ctr));
CB_OFFER(nettle, SERPENT, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(serpent, serpent, cfb));
CB_OFFER(nettle, SERPENT, GCM, CB_ANY_KEY, CB_BOTH, GCM_CALLS(serpent, serpent));
CB_OFFER(nettle, SERPENT, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(serpent, serpent));

DEFINE_WAYS(twofish, key->size_bytes, key->bytes)
DEFINE_WIDE_KEYS(twofish)

CB_OFFER(nettle, TWOFISH, ECB, CB_ANY_KEY, CB_BOTH, EITHER(twofish, twofish, ecb));
CB_OFFER(nettle, TWOFISH, CBC, CB_ANY_KEY, CB_BOTH, EITHER(twofish, twofish, cbc));
CB_OFFER(nettle, TWOFISH, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(twofish, twofish, ctr));
CB_OFFER(nettle, TWOFISH, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(twofish, twofish, cfb));
CB_OFFER(nettle, TWOFISH, GCM, CB_ANY_KEY, CB_BOTH, GCM_CALLS(twofish, twofish));
CB_OFFER(nettle, TWOFISH, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(twofish, twofish));

DEFINE_WAYS(blowfish, key->size_bytes, key->bytes)
DEFINE_KEYS(blowfish)

CB_OFFER(nettle, BLOWFISH, ECB, CB_ANY_KEY, CB_BOTH, EITHER(blowfish, blowfish, ecb));
CB_OFFER(nettle, BLOWFISH, CBC, CB_ANY_KEY, CB_BOTH, EITHER(blowfish, blowfish, cbc));
CB_OFFER(nettle, BLOWFISH, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(blowfish, blowfish, ctr));
CB_OFFER(nettle, BLOWFISH, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(blowfish, blowfish, cfb));

DEFINE_WAYS(des, key->bytes)
DEFINE_KEYS(des)

CB_OFFER(nettle, DES, ECB, CB_ANY_KEY, CB_BOTH, EITHER(des, des, ecb));
CB_OFFER(nettle, DES, CBC, CB_ANY_KEY, CB_BOTH, EITHER(des, des, cbc));
CB_OFFER(nettle, DES, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(des, des, ctr));
CB_OFFER(nettle, DES, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(des, des, cfb));

DEFINE_WAYS(des3, key->bytes)
DEFINE_KEYS(des3)

CB_OFFER(nettle, 3DES, ECB, CB_ANY_KEY, CB_BOTH, EITHER(des3, des3, ecb));
CB_OFFER(nettle, 3DES, CBC, CB_ANY_KEY, CB_BOTH, EITHER(des3, des3, cbc));
CB_OFFER(nettle, 3DES, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(des3, des3, ctr));
CB_OFFER(nettle, 3DES, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(des3, des3, cfb));

#endif
