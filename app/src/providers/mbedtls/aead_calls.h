/* Mbed TLS 3.6's GCM and CCM. With the cipher layer, key setup takes a context from the heap. */

#ifndef CIPHERBENCH_MBEDTLS_AEAD_CALLS_H_
#define CIPHERBENCH_MBEDTLS_AEAD_CALLS_H_

#include <mbedtls/ccm.h>
#include <mbedtls/gcm.h>

#include "settings.h"

static mbedtls_cipher_id_t cipher_id(const struct cb_key *key)
{
	return key->cipher == CB_AES    ? MBEDTLS_CIPHER_ID_AES
	       : key->cipher == CB_ARIA ? MBEDTLS_CIPHER_ID_ARIA
					: MBEDTLS_CIPHER_ID_CAMELLIA;
}

static int gcm_prepare(void *context)
{
	mbedtls_gcm_init(context);
	return 0;
}

static void gcm_release(void *context)
{
	mbedtls_gcm_free(context);
}

static int gcm_setkey(void *context, const struct cb_key *key)
{
	return mbedtls_gcm_setkey(context, cipher_id(key), key->bytes, key->size_bytes * 8);
}

static int gcm_piece(mbedtls_gcm_context *context, struct cb_message *m)
{
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[16];
	size_t written;
	int result = 0;

	if (m->first) {
		result = mbedtls_gcm_starts(context,
					    encrypts ? MBEDTLS_GCM_ENCRYPT : MBEDTLS_GCM_DECRYPT,
					    m->iv, m->iv_bytes);
		result = result ?: mbedtls_gcm_update_ad(context, m->aad, m->aad_bytes);
	}
	result = result
			 ?: mbedtls_gcm_update(context, m->in, m->size_bytes, m->out, m->size_bytes,
					       &written);
	if (result != 0 || !m->last) {
		return result;
	}
	result = mbedtls_gcm_finish(context, NULL, 0, &written, encrypts ? m->tag : computed,
				    m->tag_bytes);
	return result != 0 || encrypts ? result : cb_check_tag(m, computed);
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

#define GCM_CONTEXT                                                                                \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_gcm_context), .prepare = gcm_prepare

static int ccm_prepare(void *context)
{
	mbedtls_ccm_init(context);
	return 0;
}

static void ccm_release(void *context)
{
	mbedtls_ccm_free(context);
}

static int ccm_setkey(void *context, const struct cb_key *key)
{
	return mbedtls_ccm_setkey(context, cipher_id(key), key->bytes, key->size_bytes * 8);
}

static int ccm_piece(mbedtls_ccm_context *context, struct cb_message *m)
{
	bool encrypts = m->direction == CB_ENCRYPT;
	uint8_t computed[16];
	size_t written;
	int result = 0;

	if (m->first) {
		result = mbedtls_ccm_starts(context,
					    encrypts ? MBEDTLS_CCM_ENCRYPT : MBEDTLS_CCM_DECRYPT,
					    m->iv, m->iv_bytes);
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
	result = mbedtls_ccm_finish(context, encrypts ? m->tag : computed, m->tag_bytes);
	return result != 0 || encrypts ? result : cb_check_tag(m, computed);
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

#define CCM_CONTEXT                                                                                \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_ccm_context), .prepare = ccm_prepare

#endif
