/* No call here needs random bytes, and many boards have none. Any other caller is refused. */

#include <psa/crypto.h>

#ifdef MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG
psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context,
					     uint8_t *output, size_t size_bytes, size_t *written)
{
	(void)context;
	(void)output;
	(void)size_bytes;
	*written = 0;
	return PSA_ERROR_INSUFFICIENT_ENTROPY;
}
#endif
