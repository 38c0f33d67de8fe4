/* Written by scripts/generate from catalogue/algorithms.toml. Do not edit. */

#ifndef CIPHERBENCH_ALGORITHMS_H_
#define CIPHERBENCH_ALGORITHMS_H_

enum cb_cipher {
	CB_AES,
	CB_CAMELLIA,
	CB_DES,
	CB_3DES,
	CB_ARIA,
	CB_SM4,
	CB_SEED,
	CB_SERPENT,
	CB_TWOFISH,
	CB_BLOWFISH,
	CB_CHACHA20,
	CB_ASCON,
	CB_SHA,
};

enum cb_mode {
	CB_ECB,
	CB_CBC,
	CB_CTR,
	CB_CFB,
	CB_OFB,
	CB_GCM,
	CB_CCM,
	CB_POLY1305,
	CB_AEAD,
	CB_CMAC,
	CB_HASH,
};

/* Key sizes in bits, to be combined with |. CB_ANY_KEY is all that the cipher has. */
enum {
	CB_56 = 1 << 0,
	CB_128 = 1 << 1,
	CB_168 = 1 << 2,
	CB_192 = 1 << 3,
	CB_256 = 1 << 4,
	CB_448 = 1 << 5,
	CB_ANY_KEY = (1 << 6) - 1,
};

/* Whether a mode's decryption runs the block cipher backwards. */
#define CB_IS_INVERSE(mode) ((mode) == CB_ECB || (mode) == CB_CBC)

#endif
