/* Mbed TLS 3.6's DES and 3DES. */

#include <mbedtls/des.h>

#include "settings.h"

#ifdef MBEDTLS_DES_C

static int des_prepare(void *context)
{
	mbedtls_des_init(context);
	return 0;
}

static void des_release(void *context)
{
	mbedtls_des_free(context);
}

static int des_setkey(void *context, const struct cb_key *key)
{
	return cb_needs_inverse(key) ? mbedtls_des_setkey_dec(context, key->bytes)
				     : mbedtls_des_setkey_enc(context, key->bytes);
}

static int des_ecb(void *context, struct cb_message *m)
{
	const uint8_t *in = m->in, *end = in + m->size_bytes;
	int result = 0;

	for (uint8_t *out = m->out; in < end && result == 0; in += 8, out += 8) {
		result = mbedtls_des_crypt_ecb(context, in, out);
	}
	return result;
}

#define DES_CONTEXT                                                                                \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_des_context), .prepare = des_prepare

CB_OFFER(mbedtls, DES, ECB, CB_ANY_KEY, CB_BOTH, DES_CONTEXT, .flags = CB_STREAMS,
	 .setkey = des_setkey, .crypt = des_ecb, .release = des_release);

#ifdef MBEDTLS_CIPHER_MODE_CBC
static int des_cbc(void *context, struct cb_message *m)
{
	int operation = m->direction == CB_ENCRYPT ? MBEDTLS_DES_ENCRYPT : MBEDTLS_DES_DECRYPT;

	return mbedtls_des_crypt_cbc(context, operation, m->size_bytes, m->iv, m->in, m->out);
}

CB_OFFER(mbedtls, DES, CBC, CB_ANY_KEY, CB_BOTH, DES_CONTEXT, .flags = CB_STREAMS,
	 .setkey = des_setkey, .crypt = des_cbc, .release = des_release);
#endif

static int des3_prepare(void *context)
{
	mbedtls_des3_init(context);
	return 0;
}

static void des3_release(void *context)
{
	mbedtls_des3_free(context);
}

static int des3_setkey(void *context, const struct cb_key *key)
{
	return cb_needs_inverse(key) ? mbedtls_des3_set3key_dec(context, key->bytes)
				     : mbedtls_des3_set3key_enc(context, key->bytes);
}

static int des3_ecb(void *context, struct cb_message *m)
{
	const uint8_t *in = m->in, *end = in + m->size_bytes;
	int result = 0;

	for (uint8_t *out = m->out; in < end && result == 0; in += 8, out += 8) {
		result = mbedtls_des3_crypt_ecb(context, in, out);
	}
	return result;
}

#define DES3_CONTEXT                                                                               \
	.alignment_bytes = 1, .context_bytes = sizeof(mbedtls_des3_context), .prepare = des3_prepare

CB_OFFER(mbedtls, 3DES, ECB, CB_ANY_KEY, CB_BOTH, DES3_CONTEXT, .flags = CB_STREAMS,
	 .setkey = des3_setkey, .crypt = des3_ecb, .release = des3_release);

#ifdef MBEDTLS_CIPHER_MODE_CBC
static int des3_cbc(void *context, struct cb_message *m)
{
	int operation = m->direction == CB_ENCRYPT ? MBEDTLS_DES_ENCRYPT : MBEDTLS_DES_DECRYPT;

	return mbedtls_des3_crypt_cbc(context, operation, m->size_bytes, m->iv, m->in, m->out);
}

CB_OFFER(mbedtls, 3DES, CBC, CB_ANY_KEY, CB_BOTH, DES3_CONTEXT, .flags = CB_STREAMS,
	 .setkey = des3_setkey, .crypt = des3_cbc, .release = des3_release);
#endif

#endif
