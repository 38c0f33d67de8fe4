/* Mbed TLS 3.6's GCM and CCM. */

#ifndef CIPHERBENCH_MBEDTLS_AEAD_CALLS_H_
#define CIPHERBENCH_MBEDTLS_AEAD_CALLS_H_

#include <mbedtls/ccm.h>
#include <mbedtls/gcm.h>

#include "mode_calls.h"

static inline mbedtls_cipher_id_t cipher_id(const struct cb_key *key)
{
	return key->cipher == CB_AES    ? MBEDTLS_CIPHER_ID_AES
	       : key->cipher == CB_ARIA ? MBEDTLS_CIPHER_ID_ARIA
					: MBEDTLS_CIPHER_ID_CAMELLIA;
}

/* With the cipher layer, the cipher's own context comes from the heap. */
#define DEFINE_AEAD_KEY(name)                                                                      \
	DEFINE_RELEASE(name)                                                                       \
	static int name##_setkey(void *context, const struct cb_key *key)                          \
	{                                                                                          \
		mbedtls_##name##_init(context);                                                    \
		return mbedtls_##name##_setkey(context, cipher_id(key), key->bytes,                \
					       key->size_bytes * 8);                               \
	}

#if CB_WANTS(GCM)
DEFINE_AEAD_KEY(gcm)

static int gcm_piece(mbedtls_gcm_context *context, struct cb_message *m)
{
	uint8_t computed[16];
	size_t written;
	int result = 0;

	if (m->first) {
		result = mbedtls_gcm_starts(context, OPERATION(m), m->iv, m->iv_bytes);
		result = result ?: mbedtls_gcm_update_ad(context, m->aad, m->aad_bytes);
	}
	result = result
			 ?: mbedtls_gcm_update(context, m->in, m->size_bytes, m->out, m->size_bytes,
					       &written);
	if (result != 0 || !m->last) {
		return result;
	}
	result = mbedtls_gcm_finish(context, NULL, 0, &written, OPERATION(m) ? m->tag : computed,
				    m->tag_bytes);
	return result ?: OPERATION(m) ? 0 : cb_check_tag(m, computed);
}

static int gcm_crypt(void *context, struct cb_message *m)
{
	if (!m->first || !m->last) {
		return gcm_piece(context, m);
	}
	if (m->direction == CB_ENCRYPT) {
		return mbedtls_gcm_crypt_and_tag(context, MBEDTLS_GCM_ENCRYPT, m->size_bytes, m->iv,
						 m->iv_bytes, m->aad, m->aad_bytes, m->in, m->out,
						 m->tag_bytes, m->tag);
	}
	return mbedtls_gcm_auth_decrypt(context, m->size_bytes, m->iv, m->iv_bytes, m->aad,
					m->aad_bytes, m->tag, m->tag_bytes, m->in, m->out);
}
#endif

#if CB_WANTS(CCM)
DEFINE_AEAD_KEY(ccm)

static int ccm_piece(mbedtls_ccm_context *context, struct cb_message *m)
{
	uint8_t computed[16];
	size_t written;
	int result = 0;

	if (m->first) {
		result = mbedtls_ccm_starts(context, OPERATION(m), m->iv, m->iv_bytes);
		result = result
				 ?: mbedtls_ccm_set_lengths(context, m->aad_bytes, m->total_bytes,
							    m->tag_bytes);
		result = result ?: mbedtls_ccm_update_ad(context, m->aad, m->aad_bytes);
	}
	result = result
			 ?: mbedtls_ccm_update(context, m->in, m->size_bytes, m->out, m->size_bytes,
					       &written);
	if (result != 0 || !m->last) {
		return result;
	}
	result = mbedtls_ccm_finish(context, OPERATION(m) ? m->tag : computed, m->tag_bytes);
	return result ?: OPERATION(m) ? 0 : cb_check_tag(m, computed);
}

static int ccm_crypt(void *context, struct cb_message *m)
{
	if (!m->first || !m->last) {
		return ccm_piece(context, m);
	}
	if (m->direction == CB_ENCRYPT) {
		return mbedtls_ccm_encrypt_and_tag(context, m->size_bytes, m->iv, m->iv_bytes,
						   m->aad, m->aad_bytes, m->in, m->out, m->tag,
						   m->tag_bytes);
	}
	return mbedtls_ccm_auth_decrypt(context, m->size_bytes, m->iv, m->iv_bytes, m->aad,
					m->aad_bytes, m->in, m->out, m->tag, m->tag_bytes);
}
#endif

#endif
