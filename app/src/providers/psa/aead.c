/* GCM, CCM and ChaCha20-Poly1305. */

#include "keys.h"

struct aead {
	struct key key;
	psa_aead_operation_t operation;
};

static int aead_prepare(void *context)
{
	*(struct aead *)context = (struct aead){.operation = PSA_AEAD_OPERATION_INIT};
	return 0;
}

static int aead_setkey(void *context, const struct cb_key *key)
{
	struct aead *a = context;
	psa_algorithm_t whole = key->mode == CB_GCM   ? PSA_ALG_GCM
				: key->mode == CB_CCM ? PSA_ALG_CCM
						      : PSA_ALG_CHACHA20_POLY1305;

	return import(&a->key, key, PSA_ALG_AEAD_WITH_SHORTENED_TAG(whole, key->tag_bytes));
}

static int aead_piece(struct aead *a, struct cb_message *m)
{
	psa_aead_operation_t *operation = &a->operation;
	bool encrypts = m->direction == CB_ENCRYPT;
	size_t written, tag_bytes;
	int result = PSA_SUCCESS;

	if (m->first) {
		result = (encrypts ? psa_aead_encrypt_setup : psa_aead_decrypt_setup)(
			operation, a->key.id, a->key.algorithm);
		result = result ?: psa_aead_set_lengths(operation, m->aad_bytes, m->total_bytes);
		result = result ?: psa_aead_set_nonce(operation, m->iv, m->iv_bytes);
		result = result ?: psa_aead_update_ad(operation, m->aad, m->aad_bytes);
	}
	result = result
			 ?: psa_aead_update(operation, m->in, m->size_bytes, m->out, m->size_bytes,
					    &written);
	if (result != PSA_SUCCESS || !m->last) {
		return result;
	}

	uint8_t *rest = m->out + written;
	size_t rest_bytes = m->size_bytes - written;

	return encrypts ? psa_aead_finish(operation, rest, rest_bytes, &written, m->tag,
					  m->tag_bytes, &tag_bytes)
			: psa_aead_verify(operation, rest, rest_bytes, &written, m->tag,
					  m->tag_bytes);
}

/* The one-shot calls have the tag directly after the ciphertext. */
static int aead_crypt(void *context, struct cb_message *m)
{
	struct aead *a = context;
	size_t sealed_bytes = m->size_bytes + m->tag_bytes;
	size_t written;

	if (!m->first || !m->last) {
		return CB_STREAMING ? aead_piece(a, m) : CB_UNSUPPORTED;
	}
	if (m->direction == CB_ENCRYPT) {
		return psa_aead_encrypt(a->key.id, a->key.algorithm, m->iv, m->iv_bytes, m->aad,
					m->aad_bytes, m->in, m->size_bytes, m->out, sealed_bytes,
					&written);
	}
	return psa_aead_decrypt(a->key.id, a->key.algorithm, m->iv, m->iv_bytes, m->aad,
				m->aad_bytes, m->in, sealed_bytes, m->out, m->size_bytes, &written);
}

static void aead_release(void *context)
{
	struct aead *a = context;

	if (CB_STREAMING) {
		psa_aead_abort(&a->operation);
	}
	psa_destroy_key(a->key.id);
}

#define AEAD_CONTEXT                                                                               \
	.flags = CB_STREAMS_IF_LINKED, .alignment_bytes = 1, .context_bytes = sizeof(struct aead), \
	.init = init, .prepare = aead_prepare, .release = aead_release

CB_OFFER(psa, AES, GCM, CB_ANY_KEY, CB_BOTH, AEAD_CONTEXT, .setkey = aead_setkey,
	 .crypt = aead_crypt);
CB_OFFER(psa, AES, CCM, CB_ANY_KEY, CB_BOTH, AEAD_CONTEXT, .setkey = aead_setkey,
	 .crypt = aead_crypt);
CB_OFFER(psa, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, AEAD_CONTEXT, .setkey = aead_setkey,
	 .crypt = aead_crypt);
CB_OFFER(psa, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, AEAD_CONTEXT, .setkey = aead_setkey,
	 .crypt = aead_crypt);
CB_OFFER(psa, ARIA, GCM, CB_ANY_KEY, CB_BOTH, AEAD_CONTEXT, .setkey = aead_setkey,
	 .crypt = aead_crypt);
CB_OFFER(psa, ARIA, CCM, CB_ANY_KEY, CB_BOTH, AEAD_CONTEXT, .setkey = aead_setkey,
	 .crypt = aead_crypt);
CB_OFFER(psa, CHACHA20, POLY1305, CB_256, CB_BOTH, AEAD_CONTEXT, .setkey = aead_setkey,
	 .crypt = aead_crypt);
