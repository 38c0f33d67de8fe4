/* CMAC and HMAC. */

#include "keys.h"

struct mac {
	struct key key;
	psa_mac_operation_t operation;
};

static int mac_prepare(void *context)
{
	*(struct mac *)context = (struct mac){.operation = PSA_MAC_OPERATION_INIT};
	return 0;
}

static int mac_setkey(void *context, const struct cb_key *key)
{
	struct mac *mac = context;
	psa_algorithm_t algorithm =
		key->mode == CB_CMAC ? PSA_ALG_CMAC : PSA_ALG_HMAC(PSA_ALG_SHA_256);

	return import_for(PSA_KEY_USAGE_SIGN_MESSAGE, &mac->key, key, algorithm);
}

static int mac_piece(struct mac *mac, struct cb_message *m)
{
	size_t written;
	int result = m->first ? psa_mac_sign_setup(&mac->operation, mac->key.id, mac->key.algorithm)
			      : PSA_SUCCESS;

	result = result ?: psa_mac_update(&mac->operation, m->in, m->size_bytes);
	if (result != PSA_SUCCESS || !m->last) {
		return result;
	}
	return psa_mac_sign_finish(&mac->operation, m->digest, m->digest_bytes, &written);
}

static int mac_digest(void *context, struct cb_message *m)
{
	struct mac *mac = context;
	size_t written;

	if (!m->first || !m->last) {
		return CB_STREAMING ? mac_piece(mac, m) : CB_UNSUPPORTED;
	}
	return psa_mac_compute(mac->key.id, mac->key.algorithm, m->in, m->size_bytes, m->digest,
			       m->digest_bytes, &written);
}

static void mac_release(void *context)
{
	struct mac *mac = context;

	if (CB_STREAMING) {
		psa_mac_abort(&mac->operation);
	}
	psa_destroy_key(mac->key.id);
}

#define MAC_CONTEXT                                                                                \
	.flags = CB_STREAMS_IF_LINKED, .alignment_bytes = 1, .context_bytes = sizeof(struct mac),  \
	.init = init, .prepare = mac_prepare, .release = mac_release

CB_OFFER(psa, AES, CMAC, CB_ANY_KEY, CB_DIGEST, MAC_CONTEXT, .setkey = mac_setkey,
	 .digest = mac_digest);
CB_OFFER_ONE(psa, SHA_256_HMAC, CB_DIGEST, MAC_CONTEXT, .setkey = mac_setkey, .digest = mac_digest);
