/* Mbed TLS 3.6's own modes, with the chip's engine in the place of its AES block function. */

#include "../mbedtls/aead_calls.h"
#include "../mbedtls/cmac_calls.h"
#include "engine.h"

/* A key that the engine lacks works in software, which is not what these rows are to time. */
#define DEFINE_ON_ENGINE(name, key)                                                                \
	static inline int name##_##key##_on_engine(void *context, const struct cb_key *given)      \
	{                                                                                          \
		int result = name##_##key(context, given);                                         \
                                                                                                   \
		if (result == 0 && engine_lacks(given->size_bytes * 8, cb_needs_inverse(given))) { \
			name##_release(context);                                                   \
			return CB_UNSUPPORTED;                                                     \
		}                                                                                  \
		return result;                                                                     \
	}                                                                                          \
	static inline void name##_##key##_release(void *context)                                   \
	{                                                                                          \
		engine_release();                                                                  \
		name##_release(context);                                                           \
	}

#define ON_ENGINE(name, key)                                                                       \
	.flags = CB_STREAMS | ENGINE_FLAGS, .setkey = name##_##key##_on_engine,                    \
	.release = name##_##key##_release

#define CALLS(name, key, mode)                                                                     \
	ON_ENGINE(name, key), .alignment_bytes = 1,                                                \
		.context_bytes = sizeof(mbedtls_##name##_context), .crypt = name##_##mode

DEFINE_ON_ENGINE(aes, forward)
#if CB_WANTS(ECB) || CB_WANTS(CBC)
DEFINE_ON_ENGINE(aes, either)
#endif

#if CB_WANTS(ECB)
CB_OFFER(mbedtls_hw, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(aes, either, ecb));
#endif
#if CB_WANTS(CBC)
CB_OFFER(mbedtls_hw, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(aes, either, cbc));
#endif
#if CB_WANTS(CTR)
CB_OFFER(mbedtls_hw, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(aes, forward, ctr));
#endif
#if CB_WANTS(CFB)
CB_OFFER(mbedtls_hw, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(aes, forward, cfb));
#endif
#if CB_WANTS(OFB)
CB_OFFER(mbedtls_hw, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(aes, forward, ofb));
#endif

#if CB_WANTS(GCM)
DEFINE_ON_ENGINE(gcm, setkey)
CB_OFFER(mbedtls_hw, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(gcm, setkey, crypt));
#endif

#if CB_WANTS(CCM)
DEFINE_ON_ENGINE(ccm, setkey)
CB_OFFER(mbedtls_hw, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(ccm, setkey, crypt));
#endif

#ifdef MBEDTLS_CMAC_C
DEFINE_ON_ENGINE(cmac, setkey)
CB_OFFER(mbedtls_hw, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CALLS, ON_ENGINE(cmac, setkey));
#endif
