/* SHA-256. */

#include "keys.h"

struct hash {
	psa_hash_operation_t operation;
};

static int hash_setkey(void *context, const struct cb_key *key)
{
	(void)key;
	((struct hash *)context)->operation = psa_hash_operation_init();
	return 0;
}

static int hash_piece(psa_hash_operation_t *operation, struct cb_message *m)
{
	size_t written;
	int result = m->first ? psa_hash_setup(operation, PSA_ALG_SHA_256) : PSA_SUCCESS;

	result = result ?: psa_hash_update(operation, m->in, m->size_bytes);
	if (result != PSA_SUCCESS || !m->last) {
		return result;
	}
	return psa_hash_finish(operation, m->tag, m->tag_bytes, &written);
}

static int hash_crypt(void *context, struct cb_message *m)
{
	size_t written;

	if (!m->first || !m->last) {
		return CB_STREAMING ? hash_piece(context, m) : CB_UNSUPPORTED;
	}
	return psa_hash_compute(PSA_ALG_SHA_256, m->in, m->size_bytes, m->tag, m->tag_bytes,
				&written);
}

static void hash_release(void *context)
{
	if (CB_STREAMING) {
		psa_hash_abort(context);
	}
}

CB_OFFER(psa, SHA, HASH, CB_256, CB_DIGEST, CALLS(hash));
