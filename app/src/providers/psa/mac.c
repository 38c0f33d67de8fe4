/* CMAC. */

#include "keys.h"

struct mac {
	struct key key;
	psa_mac_operation_t operation;
};

static int mac_setkey(void *context, const struct cb_key *key)
{
	struct mac *mac = context;

	mac->operation = psa_mac_operation_init();
	return import_for(PSA_KEY_USAGE_SIGN_MESSAGE, &mac->key, key, PSA_ALG_CMAC);
}

static int mac_piece(struct mac *mac, struct cb_message *m)
{
	size_t written;
	int result = m->first ? psa_mac_sign_setup(&mac->operation, mac->key.id, PSA_ALG_CMAC)
			      : PSA_SUCCESS;

	result = result ?: psa_mac_update(&mac->operation, m->in, m->size_bytes);
	if (result != PSA_SUCCESS || !m->last) {
		return result;
	}
	return psa_mac_sign_finish(&mac->operation, m->tag, m->tag_bytes, &written);
}

static int mac_crypt(void *context, struct cb_message *m)
{
	struct mac *mac = context;
	size_t written;

	if (!m->first || !m->last) {
		return CB_STREAMING ? mac_piece(mac, m) : CB_UNSUPPORTED;
	}
	return psa_mac_compute(mac->key.id, PSA_ALG_CMAC, m->in, m->size_bytes, m->tag,
			       m->tag_bytes, &written);
}

static void mac_release(void *context)
{
	struct mac *mac = context;

	if (CB_STREAMING) {
		psa_mac_abort(&mac->operation);
	}
	psa_destroy_key(mac->key.id);
}

CB_OFFER(psa, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(mac));
