/* TinyCrypt's HMAC. */

#include <tinycrypt/hmac.h>

#include "settings.h"

/* tc_hmac_final() wipes its state, so each message works on a copy of the keyed one. */
struct hmac {
	struct tc_hmac_state_struct keyed, message;
};

static int hmac_setkey(void *context, const struct cb_key *key)
{
	struct hmac *h = context;

	return outcome(tc_hmac_set_key(&h->keyed, key->bytes, key->size_bytes))
		       ?: outcome(tc_hmac_init(&h->keyed));
}

static int hmac_digest(void *context, struct cb_message *m)
{
	struct hmac *h = context;

	if (m->first) {
		h->message = h->keyed;
	}

	int result = outcome(tc_hmac_update(&h->message, m->in, m->size_bytes));

	if (result != 0 || !m->last) {
		return result;
	}
	return outcome(tc_hmac_final(m->digest, m->digest_bytes, &h->message));
}

CB_OFFER_ONE(tinycrypt, SHA_256_HMAC, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(struct hmac), .setkey = hmac_setkey, .digest = hmac_digest);
