/* wolfCrypt with its Thumb-2 assembly. */

#include "../wolfcrypt/aes_calls.h"
#include "../wolfcrypt/chachapoly_calls.h"
#include "../wolfcrypt/cmac_calls.h"
#include "../wolfcrypt/sha256_calls.h"

#ifdef WOLFSSL_ARMASM

#if CIPHERBENCH_WOLFSSL_5_9
#define KEY_STREAM .flags = CB_STREAMS
#else
/*
 * In 5.7.2 this build's wc_AesSetIV() keeps the key stream left over from a partial block, so the
 * next message under the same key is wrong.
 */
#define KEY_STREAM .flags = CB_STREAMS, .width_bytes = 16
#endif

#if CB_WANTS(ECB)
CB_OFFER(wolfcrypt_asm, AES, ECB, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_ecb));
#endif
#if CB_WANTS(CBC)
CB_OFFER(wolfcrypt_asm, AES, CBC, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_cbc),
	 .flags = CB_STREAMS);
#endif
#if CB_WANTS(CTR)
CB_OFFER(wolfcrypt_asm, AES, CTR, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_ctr), KEY_STREAM);
#endif
#if CB_WANTS(CFB)
CB_OFFER(wolfcrypt_asm, AES, CFB, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_cfb), KEY_STREAM);
#endif
#if CB_WANTS(OFB)
CB_OFFER(wolfcrypt_asm, AES, OFB, CB_ANY_KEY, CB_BOTH, AES_CALLS(aes_setkey, aes_ofb), KEY_STREAM);
#endif
#if CB_WANTS(GCM)
CB_OFFER(wolfcrypt_asm, AES, GCM, CB_ANY_KEY, CB_BOTH, AES_CALLS(gcm_setkey, gcm_crypt),
	 .flags = GCM_FLAGS);
#endif
#if CB_WANTS(CCM)
CB_OFFER(wolfcrypt_asm, AES, CCM, CB_ANY_KEY, CB_BOTH, AES_CALLS(ccm_setkey, ccm_crypt));
#endif
#if CB_WANTS(CMAC)
CB_OFFER(wolfcrypt_asm, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CALLS);
#endif
#ifdef HAVE_CHACHA
CB_OFFER(wolfcrypt_asm, CHACHA20, POLY1305, CB_256, CB_BOTH, CHACHAPOLY_CALLS,
	 .alignment_bytes = 1);
#endif
CB_OFFER(wolfcrypt_asm, SHA, HASH, CB_256, CB_DIGEST, SHA256_CALLS);

#endif
