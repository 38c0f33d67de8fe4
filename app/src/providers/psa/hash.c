/* SHA-256, SHA-384 and SHA-512. */

#include "keys.h"

static int hash_prepare(void *context)
{
	*(psa_hash_operation_t *)context = psa_hash_operation_init();
	return 0;
}

static int hash_piece(psa_hash_operation_t *operation, psa_algorithm_t algorithm,
		      struct cb_message *m)
{
	size_t written;
	int result = m->first ? psa_hash_setup(operation, algorithm) : PSA_SUCCESS;

	result = result ?: psa_hash_update(operation, m->in, m->size_bytes);
	if (result != PSA_SUCCESS || !m->last) {
		return result;
	}
	return psa_hash_finish(operation, m->digest, m->digest_bytes, &written);
}

static int hash(void *context, psa_algorithm_t algorithm, struct cb_message *m)
{
	size_t written;

	if (!m->first || !m->last) {
		return CB_STREAMING ? hash_piece(context, algorithm, m) : CB_UNSUPPORTED;
	}
	return psa_hash_compute(algorithm, m->in, m->size_bytes, m->digest, m->digest_bytes,
				&written);
}

static void hash_release(void *context)
{
	if (CB_STREAMING) {
		psa_hash_abort(context);
	}
}

static int sha256_digest(void *context, struct cb_message *m)
{
	return hash(context, PSA_ALG_SHA_256, m);
}

static int sha384_digest(void *context, struct cb_message *m)
{
	return hash(context, PSA_ALG_SHA_384, m);
}

static int sha512_digest(void *context, struct cb_message *m)
{
	return hash(context, PSA_ALG_SHA_512, m);
}

#define HASH_CONTEXT                                                                               \
	.flags = CB_STREAMS_IF_LINKED, .alignment_bytes = 1,                                       \
	.context_bytes = sizeof(psa_hash_operation_t), .init = init, .prepare = hash_prepare,      \
	.release = hash_release

CB_OFFER_ONE(psa, SHA_256_HASH, CB_DIGEST, HASH_CONTEXT, .digest = sha256_digest);
CB_OFFER_ONE(psa, SHA_384_HASH, CB_DIGEST, HASH_CONTEXT, .digest = sha384_digest);
CB_OFFER_ONE(psa, SHA_512_HASH, CB_DIGEST, HASH_CONTEXT, .digest = sha512_digest);
