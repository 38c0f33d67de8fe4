/* TinyCrypt's CMAC. A digest wipes the state, so each message schedules the key again. */

#include <tinycrypt/cmac_mode.h>

#include "settings.h"

struct cmac {
	struct tc_cmac_struct message;
	struct tc_aes_key_sched_struct schedule;
	const uint8_t *key;
};

static int setkey(void *context, const struct cb_key *key)
{
	((struct cmac *)context)->key = key->bytes;
	return 0;
}

static int digest(void *context, struct cb_message *m)
{
	struct cmac *c = context;
	int result = m->first ? outcome(tc_cmac_setup(&c->message, c->key, &c->schedule)) : 0;

	result = result ?: outcome(tc_cmac_update(&c->message, m->in, m->size_bytes));
	return result != 0 || !m->last ? result : outcome(tc_cmac_final(m->tag, &c->message));
}

CB_OFFER(tinycrypt, AES, CMAC, CB_128, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct cmac), .setkey = setkey, .crypt = digest);
