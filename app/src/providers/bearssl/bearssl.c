/*
 * BearSSL's three portable implementations of AES, and its two of DES. It has no ECB, CFB or OFB.
 *
 * Every call works in place, so each piece is first copied to `out`, and the copy is timed.
 */

#include <string.h>

#include "settings.h"

static void *copied(struct cb_message *m)
{
	return memcpy(m->out, m->in, m->size_bytes);
}

#define DEFINE_CBC(name)                                                                           \
	struct name##_cbc {                                                                        \
		union {                                                                            \
			br_##name##_cbcenc_keys encrypt;                                           \
			br_##name##_cbcdec_keys decrypt;                                           \
		};                                                                                 \
	};                                                                                         \
	static int name##_cbc_setkey(void *context, const struct cb_key *key)                      \
	{                                                                                          \
		if (key->direction == CB_ENCRYPT) {                                                \
			br_##name##_cbcenc_init(context, key->bytes, key->size_bytes);             \
		} else {                                                                           \
			br_##name##_cbcdec_init(context, key->bytes, key->size_bytes);             \
		}                                                                                  \
		return 0;                                                                          \
	}                                                                                          \
	static int name##_cbc(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		if (m->direction == CB_ENCRYPT) {                                                  \
			br_##name##_cbcenc_run(context, m->iv, copied(m), m->size_bytes);          \
		} else {                                                                           \
			br_##name##_cbcdec_run(context, m->iv, copied(m), m->size_bytes);          \
		}                                                                                  \
		return 0;                                                                          \
	}

/* It takes the first 12 bytes of the counter block, and the rest as a number. */
#define DEFINE_CTR(name)                                                                           \
	struct name##_ctr {                                                                        \
		br_##name##_ctr_keys keys;                                                         \
		uint32_t counter;                                                                  \
	};                                                                                         \
	static int name##_ctr_setkey(void *context, const struct cb_key *key)                      \
	{                                                                                          \
		br_##name##_ctr_init(context, key->bytes, key->size_bytes);                        \
		return 0;                                                                          \
	}                                                                                          \
	static int name##_ctr(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		struct name##_ctr *ctr = context;                                                  \
		uint32_t counter = m->first ? first_counter(m->iv) : ctr->counter;                 \
                                                                                                   \
		ctr->counter =                                                                     \
			br_##name##_ctr_run(&ctr->keys, m->iv, counter, copied(m), m->size_bytes); \
		return 0;                                                                          \
	}

static uint32_t first_counter(const uint8_t *block)
{
	return (uint32_t)block[12] << 24 | block[13] << 16 | block[14] << 8 | block[15];
}

/* The mode's state comes first, so that one function serves every implementation. */
#define DEFINE_AEAD(name, mode, kind, ...)                                                         \
	struct name##_##mode {                                                                     \
		br_##mode##_context state;                                                         \
		br_##name##_##kind##_keys keys;                                                    \
	};                                                                                         \
	static int name##_##mode##_setkey(void *context, const struct cb_key *key)                 \
	{                                                                                          \
		struct name##_##mode *aead = context;                                              \
                                                                                                   \
		br_##name##_##kind##_init(&aead->keys, key->bytes, key->size_bytes);               \
		br_##mode##_init(&aead->state, &aead->keys.vtable, ##__VA_ARGS__);                 \
		return 0;                                                                          \
	}

static int gcm(void *context, struct cb_message *m)
{
	if (m->first) {
		br_gcm_reset(context, m->iv, m->iv_bytes);
		br_gcm_aad_inject(context, m->aad, m->aad_bytes);
		br_gcm_flip(context);
	}
	br_gcm_run(context, m->direction == CB_ENCRYPT, copied(m), m->size_bytes);
	if (m->last && m->direction == CB_DECRYPT) {
		return !br_gcm_check_tag_trunc(context, m->tag, m->tag_bytes);
	}
	if (m->last) {
		br_gcm_get_tag_trunc(context, m->tag, m->tag_bytes);
	}
	return 0;
}

static int ccm(void *context, struct cb_message *m)
{
	if (m->first) {
		if (!br_ccm_reset(context, m->iv, m->iv_bytes, m->aad_bytes, m->total_bytes,
				  m->tag_bytes)) {
			return CB_UNSUPPORTED;
		}
		br_ccm_aad_inject(context, m->aad, m->aad_bytes);
		br_ccm_flip(context);
	}
	br_ccm_run(context, m->direction == CB_ENCRYPT, copied(m), m->size_bytes);
	if (m->last && m->direction == CB_DECRYPT) {
		return !br_ccm_check_tag(context, m->tag);
	}
	if (m->last) {
		br_ccm_get_tag(context, m->tag);
	}
	return 0;
}

#define DEFINE_AES(name)                                                                           \
	DEFINE_CBC(name)                                                                           \
	DEFINE_CTR(name)                                                                           \
	DEFINE_AEAD(name, gcm, ctr, GHASH)                                                         \
	DEFINE_AEAD(name, ccm, ctrcbc)

#define CALLS(name, crypt_)                                                                        \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(struct name),           \
	.setkey = name##_setkey, .crypt = crypt_

DEFINE_AES(aes_ct)
DEFINE_CBC(des_ct)

CB_OFFER(bearssl_ct, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(aes_ct_cbc, aes_ct_cbc));
CB_OFFER(bearssl_ct, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(aes_ct_ctr, aes_ct_ctr));
CB_OFFER(bearssl_ct, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(aes_ct_gcm, gcm));
CB_OFFER(bearssl_ct, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(aes_ct_ccm, ccm));
CB_OFFER(bearssl_ct, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des_ct_cbc, des_ct_cbc));
CB_OFFER(bearssl_ct, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des_ct_cbc, des_ct_cbc));

DEFINE_AES(aes_big)
DEFINE_CBC(des_tab)

CB_OFFER(bearssl_big, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(aes_big_cbc, aes_big_cbc));
CB_OFFER(bearssl_big, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(aes_big_ctr, aes_big_ctr));
CB_OFFER(bearssl_big, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(aes_big_gcm, gcm));
CB_OFFER(bearssl_big, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(aes_big_ccm, ccm));
CB_OFFER(bearssl_big, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des_tab_cbc, des_tab_cbc));
CB_OFFER(bearssl_big, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des_tab_cbc, des_tab_cbc));

DEFINE_AES(aes_small)

CB_OFFER(bearssl_small, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(aes_small_cbc, aes_small_cbc));
CB_OFFER(bearssl_small, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(aes_small_ctr, aes_small_ctr));
CB_OFFER(bearssl_small, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(aes_small_gcm, gcm));
CB_OFFER(bearssl_small, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(aes_small_ccm, ccm));
