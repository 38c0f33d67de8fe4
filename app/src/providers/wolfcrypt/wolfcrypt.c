/* wolfCrypt's portable C. Its SM4 and ARIA are not in its release. */

#include "aes_calls.h"
#include "chachapoly_calls.h"
#include "cmac_calls.h"
#include "sha_calls.h"

#if CB_WANTS(ECB)
CB_OFFER(wolfcrypt, AES, ECB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .setkey = aes_setkey,
	 .crypt = aes_ecb);
#endif
#if CB_WANTS(CBC)
CB_OFFER(wolfcrypt, AES, CBC, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_cbc);
#endif
#if CB_WANTS(CTR)
CB_OFFER(wolfcrypt, AES, CTR, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_ctr);
#endif
#if CB_WANTS(CFB)
CB_OFFER(wolfcrypt, AES, CFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_cfb);
#endif
#if CB_WANTS(OFB)
CB_OFFER(wolfcrypt, AES, OFB, CB_ANY_KEY, CB_BOTH, .flags = CB_STREAMS, AES_CONTEXT,
	 .setkey = aes_setkey, .crypt = aes_ofb);
#endif
#if CB_WANTS(GCM)
CB_OFFER(wolfcrypt, AES, GCM, CB_ANY_KEY, CB_BOTH, .flags = GCM_FLAGS, AES_CONTEXT,
	 .setkey = gcm_setkey, .crypt = gcm);
#endif
#if CB_WANTS(CCM)
CB_OFFER(wolfcrypt, AES, CCM, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .setkey = ccm_setkey, .crypt = ccm);
#endif
#if CB_WANTS(CMAC)
CB_OFFER(wolfcrypt, AES, CMAC, CB_ANY_KEY, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct cmac), .setkey = cmac_setkey, .digest = cmac);
#endif
#ifdef HAVE_CHACHA
CB_OFFER(wolfcrypt, CHACHA20, POLY1305, CB_256, CB_BOTH, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct chachapoly), .setkey = chachapoly_setkey,
	 .crypt = chachapoly);
#endif
CB_OFFER(wolfcrypt, SHA, HASH, CB_256, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	 .context_bytes = sizeof(wc_Sha256), .prepare = sha256_prepare, .digest = sha256);
#if CB_WANTS(384)
CB_OFFER_ONE(wolfcrypt, SHA_384_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(wc_Sha384), .prepare = sha384_prepare, .digest = sha384);
#endif
#if CB_WANTS(512)
CB_OFFER_ONE(wolfcrypt, SHA_512_HASH, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(wc_Sha512), .prepare = sha512_prepare, .digest = sha512);
#endif
#if CB_WANTS(HMAC)
CB_OFFER_ONE(wolfcrypt, SHA_256_HMAC, CB_DIGEST, .flags = CB_STREAMS, .alignment_bytes = 1,
	     .context_bytes = sizeof(Hmac), .prepare = hmac_prepare, .setkey = hmac_setkey,
	     .digest = hmac, .release = hmac_release);
#endif
#if CB_WANTS(HKDF)
CB_OFFER_ONE(wolfcrypt, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1, .derive = hkdf);
#endif
