/* The system's Crypto++. */

#include "calls.h"
#include "ports/desktop/twins.h"

CB_LIBRARY("cryptopp", cryptopp_version, "2 KiB GCM tables; -soft by the feature flags of cpu.h");

#define CALLS_WITH(init_, crypt_)                                                                  \
	.flags = CB_STREAMS, .alignment_bytes = 1,                                                 \
	.context_bytes = sizeof(struct cryptopp_context), .init = init_,                           \
	.setkey = cryptopp_setkey, .crypt = crypt_, .release = cryptopp_release
#define CALLS(init)        CALLS_WITH(init, cryptopp_crypt)
#define DIGEST_CALLS(init) CALLS_WITH(init, cryptopp_digest)

CB_OFFER(cryptopp, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, CAMELLIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, ARIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, ARIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, ARIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, ARIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, ARIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, ARIA, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, ARIA, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, SM4, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SM4, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SM4, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SM4, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SM4, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SM4, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SM4, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, SEED, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SEED, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SEED, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SEED, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SEED, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SEED, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SEED, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, SERPENT, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SERPENT, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SERPENT, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SERPENT, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SERPENT, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SERPENT, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SERPENT, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, TWOFISH, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, TWOFISH, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, TWOFISH, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, TWOFISH, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, TWOFISH, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, TWOFISH, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, TWOFISH, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, DES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, 3DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, 3DES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, 3DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, 3DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, BLOWFISH, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, BLOWFISH, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, BLOWFISH, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, BLOWFISH, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, BLOWFISH, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(cryptopp, CHACHA20, POLY1305, CB_256, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(cryptopp, AES, CMAC, CB_ANY_KEY, CB_DIGEST, DIGEST_CALLS(cb_unless_soft));
CB_OFFER(cryptopp, SHA, HASH, CB_256 | CB_384 | CB_512, CB_DIGEST, DIGEST_CALLS(cb_unless_soft));
CB_OFFER_ONE(cryptopp, SHA_256_HMAC, CB_DIGEST, DIGEST_CALLS(cb_unless_soft));
CB_OFFER_ONE(cryptopp, SHA_256_HKDF, CB_DERIVE, .alignment_bytes = 1, .init = cb_unless_soft,
	     .derive = cryptopp_hkdf);

/* SM4 borrows the AES instructions for its S-box. */
CB_OFFER(cryptopp_soft, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, AES, CMAC, CB_ANY_KEY, CB_DIGEST, DIGEST_CALLS(cryptopp_init_soft));

CB_OFFER(cryptopp_soft, SM4, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, SM4, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, SM4, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, SM4, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, SM4, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, SM4, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
CB_OFFER(cryptopp_soft, SM4, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cryptopp_init_soft));
