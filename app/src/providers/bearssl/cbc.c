/*
 * BearSSL's CBC, with its three portable implementations of AES and its two of DES. It has no ECB,
 * CFB or OFB.
 */

#include "settings.h"

static int aes_ct_setkey(void *context, const struct cb_key *key)
{
	if (key->direction == CB_ENCRYPT) {
		br_aes_ct_cbcenc_init(context, key->bytes, key->size_bytes);
	} else {
		br_aes_ct_cbcdec_init(context, key->bytes, key->size_bytes);
	}
	return 0;
}

static int aes_big_setkey(void *context, const struct cb_key *key)
{
	if (key->direction == CB_ENCRYPT) {
		br_aes_big_cbcenc_init(context, key->bytes, key->size_bytes);
	} else {
		br_aes_big_cbcdec_init(context, key->bytes, key->size_bytes);
	}
	return 0;
}

static int aes_small_setkey(void *context, const struct cb_key *key)
{
	if (key->direction == CB_ENCRYPT) {
		br_aes_small_cbcenc_init(context, key->bytes, key->size_bytes);
	} else {
		br_aes_small_cbcdec_init(context, key->bytes, key->size_bytes);
	}
	return 0;
}

static int des_ct_setkey(void *context, const struct cb_key *key)
{
	if (key->direction == CB_ENCRYPT) {
		br_des_ct_cbcenc_init(context, key->bytes, key->size_bytes);
	} else {
		br_des_ct_cbcdec_init(context, key->bytes, key->size_bytes);
	}
	return 0;
}

static int des_tab_setkey(void *context, const struct cb_key *key)
{
	if (key->direction == CB_ENCRYPT) {
		br_des_tab_cbcenc_init(context, key->bytes, key->size_bytes);
	} else {
		br_des_tab_cbcdec_init(context, key->bytes, key->size_bytes);
	}
	return 0;
}

/* Every implementation's keys start with its table of functions. */
static int cbc(void *context, struct cb_message *m)
{
	if (m->direction == CB_ENCRYPT) {
		const br_block_cbcenc_class **keys = context;

		(*keys)->run(keys, m->iv, in_place(m), m->size_bytes);
	} else {
		const br_block_cbcdec_class **keys = context;

		(*keys)->run(keys, m->iv, in_place(m), m->size_bytes);
	}
	return 0;
}

CB_OFFER(bearssl_ct, AES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_aes_ct_cbcenc_keys), .setkey = aes_ct_setkey, .crypt = cbc);
CB_OFFER(bearssl_big, AES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_aes_big_cbcenc_keys), .setkey = aes_big_setkey, .crypt = cbc);
CB_OFFER(bearssl_small, AES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_aes_small_cbcenc_keys), .setkey = aes_small_setkey,
	 .crypt = cbc);
CB_OFFER(bearssl_ct, DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_des_ct_cbcenc_keys), .setkey = des_ct_setkey, .crypt = cbc);
CB_OFFER(bearssl_ct, 3DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_des_ct_cbcenc_keys), .setkey = des_ct_setkey, .crypt = cbc);
CB_OFFER(bearssl_big, DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_des_tab_cbcenc_keys), .setkey = des_tab_setkey, .crypt = cbc);
CB_OFFER(bearssl_big, 3DES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(br_des_tab_cbcenc_keys), .setkey = des_tab_setkey, .crypt = cbc);
