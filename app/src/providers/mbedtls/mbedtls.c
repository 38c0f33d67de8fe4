/* Mbed TLS 3.6's block ciphers through its low-level calls, which are private from 4.0 on. */

#include <mbedtls/aria.h>
#include <mbedtls/camellia.h>
#include <mbedtls/des.h>

#include "aead_calls.h"
#include "cmac_calls.h"

#define CALLS(name, key, mode)                                                                     \
	.flags = CB_STREAMS, .alignment_bytes = 1,                                                 \
	.context_bytes = sizeof(mbedtls_##name##_context), .setkey = name##_##key,                 \
	.crypt = name##_##mode, .release = name##_release
#define AEAD_CALLS(name) CALLS(name, setkey, crypt)

DEFINE_KEYS(aria, mbedtls_aria_setkey, key->size_bytes * 8)
DEFINE_KEYS(camellia, mbedtls_camellia_setkey, key->size_bytes * 8)
DEFINE_KEYS(des, mbedtls_des_setkey)
DEFINE_KEYS(des3, mbedtls_des3_set3key)

#if CB_WANTS(ECB)
DEFINE_ECB(camellia, 16, mbedtls_camellia_crypt_ecb(context, OPERATION(m), in, out))
DEFINE_ECB(aria, 16, mbedtls_aria_crypt_ecb(context, in, out))
DEFINE_ECB(des, 8, mbedtls_des_crypt_ecb(context, in, out))
DEFINE_ECB(des3, 8, mbedtls_des3_crypt_ecb(context, in, out))

CB_OFFER(mbedtls, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(aes, either, ecb));
CB_OFFER(mbedtls, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(camellia, either, ecb));
CB_OFFER(mbedtls, ARIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(aria, either, ecb));
CB_OFFER(mbedtls, DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(des, either, ecb));
CB_OFFER(mbedtls, 3DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(des3, either, ecb));
#endif

#if CB_WANTS(CBC)
DEFINE_CBC(camellia)
DEFINE_CBC(aria)
DEFINE_CBC(des)
DEFINE_CBC(des3)

CB_OFFER(mbedtls, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(aes, either, cbc));
CB_OFFER(mbedtls, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(camellia, either, cbc));
CB_OFFER(mbedtls, ARIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(aria, either, cbc));
CB_OFFER(mbedtls, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des, either, cbc));
CB_OFFER(mbedtls, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(des3, either, cbc));
#endif

#if CB_WANTS(CTR)
DEFINE_CTR(camellia)
DEFINE_CTR(aria)

CB_OFFER(mbedtls, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(aes, forward, ctr));
CB_OFFER(mbedtls, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(camellia, forward, ctr));
CB_OFFER(mbedtls, ARIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(aria, forward, ctr));
#endif

#if CB_WANTS(CFB)
DEFINE_CFB(camellia)
DEFINE_CFB(aria)

CB_OFFER(mbedtls, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(aes, forward, cfb));
CB_OFFER(mbedtls, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(camellia, forward, cfb));
CB_OFFER(mbedtls, ARIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(aria, forward, cfb));
#endif

#if CB_WANTS(OFB)
CB_OFFER(mbedtls, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(aes, forward, ofb));
#endif

#if CB_WANTS(GCM)
CB_OFFER(mbedtls, AES, GCM, CB_ANY_KEY, CB_BOTH, AEAD_CALLS(gcm));
CB_OFFER(mbedtls, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, AEAD_CALLS(gcm));
CB_OFFER(mbedtls, ARIA, GCM, CB_ANY_KEY, CB_BOTH, AEAD_CALLS(gcm));
#endif

#if CB_WANTS(CCM)
CB_OFFER(mbedtls, AES, CCM, CB_ANY_KEY, CB_BOTH, AEAD_CALLS(ccm));
CB_OFFER(mbedtls, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, AEAD_CALLS(ccm));
CB_OFFER(mbedtls, ARIA, CCM, CB_ANY_KEY, CB_BOTH, AEAD_CALLS(ccm));
#endif

#ifdef MBEDTLS_CMAC_C
CB_OFFER(mbedtls, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CALLS, .flags = CB_STREAMS,
	 .setkey = cmac_setkey, .release = cmac_release);
#endif
