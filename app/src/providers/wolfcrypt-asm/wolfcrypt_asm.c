/* wolfCrypt with its Thumb-2 assembly. */

#include "../wolfcrypt/aes_calls.h"
#include "../wolfcrypt/chachapoly_calls.h"
#include "../wolfcrypt/cmac_calls.h"
#include "../wolfcrypt/sha_calls.h"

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
CB_OFFER(wolfcrypt_asm, AES, ECB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .setkey = aes_setkey,
	 .crypt = aes_ecb);
#endif
#if CB_WANTS(CBC)
CB_OFFER(wolfcrypt_asm, AES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_cbc);
#endif
#if CB_WANTS(CTR)
CB_OFFER(wolfcrypt_asm, AES, CTR, CB_ANY_KEY, CB_BOTH, KEY_STREAM, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_ctr);
#endif
#if CB_WANTS(CFB)
CB_OFFER(wolfcrypt_asm, AES, CFB, CB_ANY_KEY, CB_BOTH, KEY_STREAM, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_cfb);
#endif
#if CB_WANTS(OFB)
CB_OFFER(wolfcrypt_asm, AES, OFB, CB_ANY_KEY, CB_BOTH, KEY_STREAM, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_ofb);
#endif
#if CB_WANTS(GCM)
CB_OFFER(wolfcrypt_asm, AES, GCM, CB_ANY_KEY, CB_BOTH, .flags = GCM_FLAGS, AES_CONTEXT,
	 .setkey = gcm_setkey, .crypt = gcm);
#endif
#if CB_WANTS(CCM)
CB_OFFER(wolfcrypt_asm, AES, CCM, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .setkey = ccm_setkey,
	 .crypt = ccm);
#endif
#if CB_WANTS(CMAC)
CB_OFFER(wolfcrypt_asm, AES, CMAC, CB_ANY_KEY, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct cmac), .setkey = cmac_setkey, .digest = cmac);
#endif
#ifdef HAVE_CHACHA
CB_OFFER(wolfcrypt_asm, CHACHA20, POLY1305, CB_256, CB_BOTH, .flags = CB_STREAMS,
	 .alignment_bytes = 1, .context_bytes = sizeof(struct chachapoly),
	 .setkey = chachapoly_setkey, .crypt = chachapoly);
#endif
CB_OFFER(wolfcrypt_asm, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(wc_Sha256), .prepare = sha256_prepare, .digest = sha256);
#if CB_WANTS(384)
CB_OFFER_ONE(wolfcrypt_asm, SHA_384_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(wc_Sha384), .prepare = sha384_prepare, .digest = sha384);
#endif
#if CB_WANTS(512)
CB_OFFER_ONE(wolfcrypt_asm, SHA_512_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(wc_Sha512), .prepare = sha512_prepare, .digest = sha512);
#endif
#if CB_WANTS(HMAC)
CB_OFFER_ONE(wolfcrypt_asm, SHA_256_HMAC, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(Hmac), .prepare = hmac_prepare, .setkey = hmac_setkey,
	     .digest = hmac, .release = hmac_release);
#endif
#if CB_WANTS(HKDF)
CB_OFFER_ONE(wolfcrypt_asm, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1, .derive = hkdf);
#endif

#endif
