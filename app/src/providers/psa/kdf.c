/* HKDF. Only bytes come out, so the secret can go in as bytes too, and needs no key slot. */

#include "keys.h"

static int hkdf_derive(void *context, struct cb_derivation *d)
{
	psa_key_derivation_operation_t kdf = PSA_KEY_DERIVATION_OPERATION_INIT;
	int result = psa_key_derivation_setup(&kdf, PSA_ALG_HKDF(PSA_ALG_SHA_256));

	(void)context;
	result = result
			 ?: psa_key_derivation_input_bytes(&kdf, PSA_KEY_DERIVATION_INPUT_SALT,
							   d->salt, d->salt_bytes);
	result = result
			 ?: psa_key_derivation_input_bytes(&kdf, PSA_KEY_DERIVATION_INPUT_SECRET,
							   d->secret, d->secret_bytes);
	result = result
			 ?: psa_key_derivation_input_bytes(&kdf, PSA_KEY_DERIVATION_INPUT_INFO,
							   d->info, d->info_bytes);
	result = result ?: psa_key_derivation_output_bytes(&kdf, d->out, d->size_bytes);
	psa_key_derivation_abort(&kdf);
	return result;
}

CB_OFFER_ONE(psa, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1, .init = init,
	     .derive = hkdf_derive);
