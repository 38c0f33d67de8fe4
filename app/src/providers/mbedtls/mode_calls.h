/* Mbed TLS 3.6's modes without a tag. Each cipher has its own calls, all of one form. */

#ifndef CIPHERBENCH_MBEDTLS_MODE_CALLS_H_
#define CIPHERBENCH_MBEDTLS_MODE_CALLS_H_

#include <mbedtls/aes.h>

#include "settings.h"

/* MBEDTLS_AES_ENCRYPT, and every other cipher's and mode's constant for it, is 1. */
#define OPERATION(message) ((message)->direction == CB_ENCRYPT)

/* Mbed TLS has no call for several ECB blocks. `call` handles the one at `in`. */
#define DEFINE_ECB(name, block_bytes, call)                                                        \
	static int name##_ecb(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		const uint8_t *end = m->in + m->size_bytes;                                        \
		uint8_t *out = m->out;                                                             \
		int result = 0;                                                                    \
                                                                                                   \
		for (const uint8_t *in = m->in; in < end && result == 0;                           \
		     in += block_bytes, out += block_bytes) {                                      \
			result = call;                                                             \
		}                                                                                  \
		return result;                                                                     \
	}

#define DEFINE_RELEASE(name)                                                                       \
	static inline void name##_release(void *context)                                           \
	{                                                                                          \
		mbedtls_##name##_free(context);                                                    \
	}

/* Only ECB and CBC refer to the inverse key, so that the other modes link without it. */
#define DEFINE_KEYS(name, set, ...)                                                                \
	DEFINE_RELEASE(name)                                                                       \
	static inline int name##_forward(void *context, const struct cb_key *key)                  \
	{                                                                                          \
		mbedtls_##name##_init(context);                                                    \
		return set##_enc(context, key->bytes, ##__VA_ARGS__);                              \
	}                                                                                          \
	DEFINE_EITHER_KEY(name, set, ##__VA_ARGS__)

#if CB_WANTS(ECB) || CB_WANTS(CBC)
#define DEFINE_EITHER_KEY(name, set, ...)                                                          \
	static int name##_either(void *context, const struct cb_key *key)                          \
	{                                                                                          \
		mbedtls_##name##_init(context);                                                    \
		return cb_needs_inverse(key) ? set##_dec(context, key->bytes, ##__VA_ARGS__)       \
					     : set##_enc(context, key->bytes, ##__VA_ARGS__);      \
	}
#else
#define DEFINE_EITHER_KEY(...)
#endif

#define DEFINE_CBC(name)                                                                           \
	static int name##_cbc(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		return mbedtls_##name##_crypt_cbc(context, OPERATION(m), m->size_bytes, m->iv,     \
						  m->in, m->out);                                  \
	}

/* Pieces are whole blocks, so the offset into the key stream is 0 at the start of each. */
#define DEFINE_CTR(name)                                                                           \
	static int name##_ctr(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		uint8_t stream[16];                                                                \
		size_t offset = 0;                                                                 \
                                                                                                   \
		return mbedtls_##name##_crypt_ctr(context, m->size_bytes, &offset, m->iv, stream,  \
						  m->in, m->out);                                  \
	}

#define DEFINE_CFB(name)                                                                           \
	static int name##_cfb(void *context, struct cb_message *m)                                 \
	{                                                                                          \
		size_t offset = 0;                                                                 \
                                                                                                   \
		return mbedtls_##name##_crypt_cfb128(context, OPERATION(m), m->size_bytes,         \
						     &offset, m->iv, m->in, m->out);               \
	}

DEFINE_KEYS(aes, mbedtls_aes_setkey, key->size_bytes * 8)

#if CB_WANTS(ECB)
DEFINE_ECB(aes, 16, mbedtls_aes_crypt_ecb(context, OPERATION(m), in, out))
#endif
#if CB_WANTS(CBC)
DEFINE_CBC(aes)
#endif
#if CB_WANTS(CTR)
DEFINE_CTR(aes)
#endif
#if CB_WANTS(CFB)
DEFINE_CFB(aes)
#endif

#if CB_WANTS(OFB)
static int aes_ofb(void *context, struct cb_message *m)
{
	size_t offset = 0;

	return mbedtls_aes_crypt_ofb(context, m->size_bytes, &offset, m->iv, m->in, m->out);
}
#endif

#endif
