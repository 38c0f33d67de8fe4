/*
 * Nettle's modes, which take any cipher as a function. It has no OFB.
 *
 * A cipher's file includes this after its own `struct cipher` and setkey(). That sets up the member
 * `keys`, and stores in `blocks` the function that runs on them.
 */

#include <nettle/cbc.h>
#include <nettle/ccm.h>
#include <nettle/cfb.h>
#include <nettle/ctr.h>
#include <nettle/gcm.h>
#include <nettle/memops.h>

static inline int ecb(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	c->blocks(&c->keys, m->size_bytes, m->out, m->in);
	return 0;
}

static inline int cbc(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	if (m->direction == CB_ENCRYPT) {
		cbc_encrypt(&c->keys, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	} else {
		cbc_decrypt(&c->keys, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	}
	return 0;
}

static inline int ctr(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	ctr_crypt(&c->keys, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	return 0;
}

static inline int cfb(void *context, struct cb_message *m)
{
	const struct cipher *c = context;

	if (m->direction == CB_ENCRYPT) {
		cfb_encrypt(&c->keys, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	} else {
		cfb_decrypt(&c->keys, c->blocks, m->iv_bytes, m->iv, m->size_bytes, m->out, m->in);
	}
	return 0;
}

struct gcm {
	struct cipher cipher;
	struct gcm_key key;
	struct gcm_ctx message;
};

static inline int gcm_setkey(void *context, const struct cb_key *key)
{
	struct gcm *g = context;

	setkey(&g->cipher, key);
	gcm_set_key(&g->key, &g->cipher.keys, g->cipher.blocks);
	return 0;
}

static inline int gcm(void *context, struct cb_message *m)
{
	struct gcm *g = context;
	const struct cipher *c = &g->cipher;
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[GCM_DIGEST_SIZE];

	if (m->first) {
		gcm_set_iv(&g->message, &g->key, m->iv_bytes, m->iv);
		gcm_update(&g->message, &g->key, m->aad_bytes, m->aad);
	}
	if (encrypts) {
		gcm_encrypt(&g->message, &g->key, &c->keys, c->blocks, m->size_bytes, m->out,
			    m->in);
	} else {
		gcm_decrypt(&g->message, &g->key, &c->keys, c->blocks, m->size_bytes, m->out,
			    m->in);
	}
	if (!m->last) {
		return 0;
	}
#if NETTLE_VERSION_MAJOR >= 4
	/* It writes 16 bytes, and the tag may be shorter. */
	gcm_digest(&g->message, &g->key, &c->keys, c->blocks, computed);
	if (encrypts) {
		memcpy(m->tag, computed, m->tag_bytes);
	}
#else
	gcm_digest(&g->message, &g->key, &c->keys, c->blocks, m->tag_bytes,
		   encrypts ? m->tag : computed);
#endif
	return !encrypts && !memeql_sec(computed, m->tag, m->tag_bytes);
}

struct ccm {
	struct cipher cipher;
	struct ccm_ctx message;
};

static inline int ccm(void *context, struct cb_message *m)
{
	struct ccm *s = context;
	const struct cipher *c = &s->cipher;
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[CCM_DIGEST_SIZE];
	uint8_t *tag = encrypts ? m->tag : computed;

	if (m->first) {
		ccm_set_nonce(&s->message, &c->keys, c->blocks, m->iv_bytes, m->iv, m->aad_bytes,
			      m->total_bytes, m->tag_bytes);
		ccm_update(&s->message, &c->keys, c->blocks, m->aad_bytes, m->aad);
	}
	if (encrypts) {
		ccm_encrypt(&s->message, &c->keys, c->blocks, m->size_bytes, m->out, m->in);
	} else {
		ccm_decrypt(&s->message, &c->keys, c->blocks, m->size_bytes, m->out, m->in);
	}
	if (!m->last) {
		return 0;
	}
#if NETTLE_VERSION_MAJOR >= 4
	/* Builds of release 4 differ on whether it takes the tag's length, so its type decides. */
	typedef void whole_call(struct ccm_ctx *, const void *, nettle_cipher_func *, uint8_t *);
	typedef void sized_call(struct ccm_ctx *, const void *, nettle_cipher_func *, size_t,
				uint8_t *);
	whole_call *whole = _Generic(ccm_digest, whole_call *: ccm_digest, sized_call *: NULL);
	sized_call *sized = _Generic(ccm_digest, whole_call *: NULL, sized_call *: ccm_digest);

	whole != NULL ? whole(&s->message, &c->keys, c->blocks, tag)
		      : sized(&s->message, &c->keys, c->blocks, m->tag_bytes, tag);
#else
	ccm_digest(&s->message, &c->keys, c->blocks, m->tag_bytes, tag);
#endif
	return !encrypts && !memeql_sec(computed, m->tag, m->tag_bytes);
}
