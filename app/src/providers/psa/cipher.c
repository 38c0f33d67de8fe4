/* The modes without a tag. */

#include "keys.h"

struct cipher {
	struct key key;
	psa_cipher_operation_t operation;
};

static int cipher_prepare(void *context)
{
	*(struct cipher *)context = (struct cipher){.operation = PSA_CIPHER_OPERATION_INIT};
	return 0;
}

static int cipher_setkey(void *context, const struct cb_key *key)
{
	static const psa_algorithm_t algorithms[] = {
		[CB_ECB] = PSA_ALG_ECB_NO_PADDING,
		[CB_CBC] = PSA_ALG_CBC_NO_PADDING,
		[CB_CTR] = PSA_ALG_CTR,
		[CB_CFB] = PSA_ALG_CFB,
		[CB_OFB] = PSA_ALG_OFB,
	};
	struct cipher *c = context;

	return import(&c->key, key, algorithms[key->mode]);
}

/* psa_cipher_encrypt() chooses its own IV, so only the multi-part calls can be given one. */
static int cipher_crypt(void *context, struct cb_message *m)
{
	struct cipher *c = context;
	size_t written;
	int result = PSA_SUCCESS;

	if (m->first) {
		result = (m->direction == CB_ENCRYPT ? psa_cipher_encrypt_setup
						     : psa_cipher_decrypt_setup)(
			&c->operation, c->key.id, c->key.algorithm);
		if (result == PSA_SUCCESS && c->key.algorithm != PSA_ALG_ECB_NO_PADDING) {
			result = psa_cipher_set_iv(&c->operation, m->iv, m->iv_bytes);
		}
	}
	result = result
			 ?: psa_cipher_update(&c->operation, m->in, m->size_bytes, m->out,
					      m->size_bytes, &written);
	if (result != PSA_SUCCESS || !m->last) {
		return result;
	}
	return psa_cipher_finish(&c->operation, m->out + written, m->size_bytes - written,
				 &written);
}

static void cipher_release(void *context)
{
	struct cipher *c = context;

	psa_cipher_abort(&c->operation);
	psa_destroy_key(c->key.id);
}

#define CIPHER_CONTEXT                                                                             \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(struct cipher),         \
	.init = init, .prepare = cipher_prepare, .release = cipher_release

CB_OFFER(psa, AES, ECB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, AES, CBC, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, AES, CTR, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, AES, CFB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, AES, OFB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);

CB_OFFER(psa, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);

CB_OFFER(psa, ARIA, ECB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, ARIA, CBC, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, ARIA, CTR, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, ARIA, CFB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);

#if MBEDTLS_VERSION_MAJOR < 4
CB_OFFER(psa, DES, ECB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, DES, CBC, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);

CB_OFFER(psa, 3DES, ECB, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
CB_OFFER(psa, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CIPHER_CONTEXT, .setkey = cipher_setkey,
	 .crypt = cipher_crypt);
#endif
