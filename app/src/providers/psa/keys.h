/*
 * Mbed TLS 3.6 or 4 through the PSA Crypto API. Importing a key only stores it: every message
 * starts an operation, which schedules the key again.
 */

#ifndef CIPHERBENCH_PSA_KEYS_H_
#define CIPHERBENCH_PSA_KEYS_H_

#include <cipherbench/narrowing.h>
#include <psa/crypto.h>

#include "../mbedtls/settings.h"

struct key {
	psa_key_id_t id;
	psa_algorithm_t algorithm;
};

static inline int init(void)
{
	return psa_crypto_init();
}

static inline psa_key_type_t key_type(enum cb_cipher cipher)
{
	if (cipher == CB_AES || cipher == CB_SHA) {
		return cipher == CB_AES ? PSA_KEY_TYPE_AES : PSA_KEY_TYPE_HMAC;
	}
#ifdef PSA_KEY_TYPE_DES
	if (cipher == CB_DES || cipher == CB_3DES) {
		return PSA_KEY_TYPE_DES;
	}
#endif
	return cipher == CB_ARIA       ? PSA_KEY_TYPE_ARIA
	       : cipher == CB_CAMELLIA ? PSA_KEY_TYPE_CAMELLIA
				       : PSA_KEY_TYPE_CHACHA20;
}

static inline int import_for(psa_key_usage_t usage, struct key *imported, const struct cb_key *key,
			     psa_algorithm_t algorithm)
{
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;

	psa_set_key_type(&attributes, key_type(key->cipher));
	psa_set_key_algorithm(&attributes, algorithm);
	psa_set_key_usage_flags(&attributes, usage);
	imported->algorithm = algorithm;
	return psa_import_key(&attributes, key->bytes, key->size_bytes, &imported->id);
}

static inline int import(struct key *imported, const struct cb_key *key, psa_algorithm_t algorithm)
{
	return import_for(key->direction == CB_ENCRYPT ? PSA_KEY_USAGE_ENCRYPT
						       : PSA_KEY_USAGE_DECRYPT,
			  imported, key, algorithm);
}

#endif
