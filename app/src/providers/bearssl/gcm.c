/* BearSSL's AES-GCM. */

#include "settings.h"

struct gcm {
	br_gcm_context state;
	union {
		const br_block_ctr_class *vtable;
		br_aes_ct_ctr_keys ct;
		br_aes_big_ctr_keys big;
		br_aes_small_ctr_keys small;
	} keys;
};

static int ct_setkey(void *context, const struct cb_key *key)
{
	struct gcm *c = context;

	br_aes_ct_ctr_init(&c->keys.ct, key->bytes, key->size_bytes);
	br_gcm_init(&c->state, &c->keys.vtable, GHASH);
	return 0;
}

static int big_setkey(void *context, const struct cb_key *key)
{
	struct gcm *c = context;

	br_aes_big_ctr_init(&c->keys.big, key->bytes, key->size_bytes);
	br_gcm_init(&c->state, &c->keys.vtable, GHASH);
	return 0;
}

static int small_setkey(void *context, const struct cb_key *key)
{
	struct gcm *c = context;

	br_aes_small_ctr_init(&c->keys.small, key->bytes, key->size_bytes);
	br_gcm_init(&c->state, &c->keys.vtable, GHASH);
	return 0;
}

static int gcm(void *context, struct cb_message *m)
{
	struct gcm *c = context;

	if (m->first) {
		br_gcm_reset(&c->state, m->iv, m->iv_bytes);
		br_gcm_aad_inject(&c->state, m->aad, m->aad_bytes);
		br_gcm_flip(&c->state);
	}
	br_gcm_run(&c->state, m->direction == CB_ENCRYPT, in_place(m), m->size_bytes);
	if (m->last && m->direction == CB_DECRYPT) {
		return !br_gcm_check_tag_trunc(&c->state, m->tag, m->tag_bytes);
	}
	if (m->last) {
		br_gcm_get_tag_trunc(&c->state, m->tag, m->tag_bytes);
	}
	return 0;
}

CB_OFFER(bearssl_ct, AES, GCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct gcm), .setkey = ct_setkey, .crypt = gcm);
CB_OFFER(bearssl_big, AES, GCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct gcm), .setkey = big_setkey, .crypt = gcm);
CB_OFFER(bearssl_small, AES, GCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct gcm), .setkey = small_setkey, .crypt = gcm);
