/* Mbed TLS 3.6's CMAC, which exists only in its cipher layer. Key setup allocates twice. */

#ifndef CIPHERBENCH_MBEDTLS_CMAC_CALLS_H_
#define CIPHERBENCH_MBEDTLS_CMAC_CALLS_H_

#include <mbedtls/cmac.h>

#include "settings.h"

static int cmac_prepare(void *context)
{
	mbedtls_cipher_init(context);
	return 0;
}

static void cmac_release(void *context)
{
	mbedtls_cipher_free(context);
}

static int cmac_setkey(void *context, const struct cb_key *key)
{
	int key_bits = key->size_bytes * 8;
	const mbedtls_cipher_info_t *aes =
		mbedtls_cipher_info_from_values(MBEDTLS_CIPHER_ID_AES, key_bits, MBEDTLS_MODE_ECB);

	if (aes == NULL) {
		return CB_UNSUPPORTED;
	}
	return mbedtls_cipher_setup(context, aes)
		       ?: mbedtls_cipher_cmac_starts(context, key->bytes, key_bits);
}

static int cmac_digest(void *context, struct cb_message *m)
{
	int result = m->first ? mbedtls_cipher_cmac_reset(context) : 0;

	result = result ?: mbedtls_cipher_cmac_update(context, m->in, m->size_bytes);
	return result != 0 || !m->last ? result : mbedtls_cipher_cmac_finish(context, m->digest);
}

#define CMAC_CONTEXT                                                                               \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_cipher_context_t),                   \
	.prepare = cmac_prepare

#endif
