/* BearSSL's AES-CTR. */

#include "settings.h"

struct ctr {
	union {
		const br_block_ctr_class *vtable;
		br_aes_ct_ctr_keys ct;
		br_aes_big_ctr_keys big;
		br_aes_small_ctr_keys small;
	} keys;
	uint32_t counter;
};

static int ct_setkey(void *context, const struct cb_key *key)
{
	br_aes_ct_ctr_init(context, key->bytes, key->size_bytes);
	return 0;
}

static int big_setkey(void *context, const struct cb_key *key)
{
	br_aes_big_ctr_init(context, key->bytes, key->size_bytes);
	return 0;
}

static int small_setkey(void *context, const struct cb_key *key)
{
	br_aes_small_ctr_init(context, key->bytes, key->size_bytes);
	return 0;
}

/* It takes the first 12 bytes of the counter block, and the rest as a number. */
static int ctr(void *context, struct cb_message *m)
{
	struct ctr *c = context;
	const uint8_t *iv = m->iv;

	if (m->first) {
		c->counter = (uint32_t)iv[12] << 24 | iv[13] << 16 | iv[14] << 8 | iv[15];
	}
	c->counter =
		c->keys.vtable->run(&c->keys.vtable, iv, c->counter, in_place(m), m->size_bytes);
	return 0;
}

CB_OFFER(bearssl_ct, AES, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct ctr), .setkey = ct_setkey, .crypt = ctr);
CB_OFFER(bearssl_big, AES, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct ctr), .setkey = big_setkey, .crypt = ctr);
CB_OFFER(bearssl_small, AES, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct ctr), .setkey = small_setkey, .crypt = ctr);
