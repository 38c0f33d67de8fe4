/* TinyCrypt's CMAC. */

#include <tinycrypt/cmac_mode.h>

#include "settings.h"

/* tc_cmac_final() wipes its state, so each message works on a copy of the keyed one. */
struct cmac {
	struct tc_cmac_struct keyed, message;
	struct tc_aes_key_sched_struct schedule;
};

static int cmac_setkey(void *context, const struct cb_key *key)
{
	struct cmac *c = context;

	return outcome(tc_cmac_setup(&c->keyed, key->bytes, &c->schedule));
}

static int cmac_digest(void *context, struct cb_message *m)
{
	struct cmac *c = context;

	if (m->first) {
		c->message = c->keyed;
	}

	int result = outcome(tc_cmac_update(&c->message, m->in, m->size_bytes));

	return result != 0 || !m->last ? result : outcome(tc_cmac_final(m->digest, &c->message));
}

CB_OFFER(tinycrypt, AES, CMAC, CB_128, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct cmac), .setkey = cmac_setkey, .digest = cmac_digest);
