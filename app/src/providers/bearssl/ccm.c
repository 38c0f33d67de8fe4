/* BearSSL's AES-CCM. */

#include "settings.h"

struct ccm {
	br_ccm_context state;
	union {
		const br_block_ctrcbc_class *vtable;
		br_aes_ct_ctrcbc_keys ct;
		br_aes_big_ctrcbc_keys big;
		br_aes_small_ctrcbc_keys small;
	} keys;
};

static int ct_setkey(void *context, const struct cb_key *key)
{
	struct ccm *c = context;

	br_aes_ct_ctrcbc_init(&c->keys.ct, key->bytes, key->size_bytes);
	br_ccm_init(&c->state, &c->keys.vtable);
	return 0;
}

static int big_setkey(void *context, const struct cb_key *key)
{
	struct ccm *c = context;

	br_aes_big_ctrcbc_init(&c->keys.big, key->bytes, key->size_bytes);
	br_ccm_init(&c->state, &c->keys.vtable);
	return 0;
}

static int small_setkey(void *context, const struct cb_key *key)
{
	struct ccm *c = context;

	br_aes_small_ctrcbc_init(&c->keys.small, key->bytes, key->size_bytes);
	br_ccm_init(&c->state, &c->keys.vtable);
	return 0;
}

static int ccm(void *context, struct cb_message *m)
{
	struct ccm *c = context;

	if (m->first) {
		if (!br_ccm_reset(&c->state, m->iv, m->iv_bytes, m->aad_bytes, m->total_bytes,
				  m->tag_bytes)) {
			return CB_UNSUPPORTED;
		}
		br_ccm_aad_inject(&c->state, m->aad, m->aad_bytes);
		br_ccm_flip(&c->state);
	}
	br_ccm_run(&c->state, m->direction == CB_ENCRYPT, in_place(m), m->size_bytes);
	if (m->last && m->direction == CB_DECRYPT) {
		return !br_ccm_check_tag(&c->state, m->tag);
	}
	if (m->last) {
		br_ccm_get_tag(&c->state, m->tag);
	}
	return 0;
}

CB_OFFER(bearssl_ct, AES, CCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct ccm), .setkey = ct_setkey, .crypt = ccm);
CB_OFFER(bearssl_big, AES, CCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct ccm), .setkey = big_setkey, .crypt = ccm);
CB_OFFER(bearssl_small, AES, CCM, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct ccm), .setkey = small_setkey, .crypt = ccm);
