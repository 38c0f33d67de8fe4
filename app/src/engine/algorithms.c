/* Written by scripts/generate from catalogue/algorithms.toml. Do not edit. */

#include "algorithms.h"

/* clang-format off */
const struct cb_cipher_entry cb_ciphers[] = {
	[CB_AES] = {"aes", 16, CB_128 | CB_192 | CB_256, 8},
	[CB_CAMELLIA] = {"camellia", 16, CB_128 | CB_192 | CB_256, 8},
	[CB_DES] = {"des", 8, CB_56, 7},
	[CB_3DES] = {"3des", 8, CB_168, 7},
	[CB_ARIA] = {"aria", 16, CB_128 | CB_192 | CB_256, 8},
	[CB_SM4] = {"sm4", 16, CB_128, 8},
	[CB_SEED] = {"seed", 16, CB_128, 8},
	[CB_SERPENT] = {"serpent", 16, CB_128 | CB_192 | CB_256, 8},
	[CB_TWOFISH] = {"twofish", 16, CB_128 | CB_192 | CB_256, 8},
	[CB_BLOWFISH] = {"blowfish", 8, CB_128 | CB_192 | CB_256 | CB_448, 8},
	[CB_CHACHA20] = {"chacha20", 64, CB_256, 8},
	[CB_ASCON] = {"ascon", 16, CB_128, 8},
	[CB_SHA] = {"sha", 64, CB_256, 0},
};

const struct cb_mode_entry cb_modes[] = {
	[CB_ECB] = {.name = "ecb", .kind = CB_KIND_MODE, .whole_blocks = true},
	[CB_CBC] = {.name = "cbc", .kind = CB_KIND_MODE, .whole_blocks = true, .chained = true},
	[CB_CTR] = {.name = "ctr", .kind = CB_KIND_MODE, .chained = true, .counter_bytes = 4},
	[CB_CFB] = {.name = "cfb", .kind = CB_KIND_MODE, .chained = true},
	[CB_OFB] = {.name = "ofb", .kind = CB_KIND_MODE, .chained = true},
	[CB_GCM] = {.name = "gcm", .kind = CB_KIND_AEAD, .chained = true, .usual_nonce_bytes = 12, .nonce_lengths = 0x1ff00, .tag_lengths = 0x1f110},
	[CB_CCM] = {.name = "ccm", .kind = CB_KIND_AEAD, .chained = true, .nonce_and_length_bytes = 15, .usual_nonce_bytes = 13, .nonce_lengths = 0x3f80, .tag_lengths = 0x15550},
	[CB_POLY1305] = {.name = "poly1305", .kind = CB_KIND_AEAD, .chained = true, .usual_nonce_bytes = 12, .nonce_lengths = 0x1000, .tag_lengths = 0x10000},
	[CB_AEAD] = {.name = "aead", .kind = CB_KIND_AEAD, .chained = true, .usual_nonce_bytes = 16, .nonce_lengths = 0x10000, .tag_lengths = 0x1fff0},
	[CB_CMAC] = {.name = "cmac", .kind = CB_KIND_MAC, .chained = true},
	[CB_HASH] = {.name = "hash", .kind = CB_KIND_HASH, .chained = true},
};

const struct cb_key_size cb_key_sizes[] = {
	{"56", 56},
	{"128", 128},
	{"168", 168},
	{"192", 192},
	{"256", 256},
	{"448", 448},
};
/* clang-format on */
