/* Written by scripts/generate from catalogue/algorithms.toml. Do not edit. */

#ifndef CIPHERBENCH_ENGINE_ALGORITHMS_H_
#define CIPHERBENCH_ENGINE_ALGORITHMS_H_

#include <stdbool.h>
#include <stdint.h>

#include <cipherbench/algorithms.h>

#define CB_CIPHER_COUNT     13
#define CB_MODE_COUNT       11
#define CB_KEY_SIZE_COUNT   6
#define CB_MAX_KEY_BYTES    56
#define CB_MAX_DIGEST_BYTES 32

enum cb_kind {
	CB_KIND_MODE,
	CB_KIND_AEAD,
	CB_KIND_MAC,
	CB_KIND_HASH,
};

/* host/cipherbench/algorithms.py explains the fields. */
struct cb_cipher_entry {
	const char *name;
	uint8_t block_bytes;
	uint8_t key_sizes;
	uint8_t bits_in_a_key_byte;
};

struct cb_mode_entry {
	const char *name;
	uint8_t kind;
	bool whole_blocks;
	bool chained;
	uint8_t counter_bytes;
	uint8_t nonce_and_length_bytes;
	uint8_t usual_nonce_bytes;
	/* Bit n is set if n bytes will do. */
	uint32_t nonce_lengths;
	uint32_t tag_lengths;
};

struct cb_key_size {
	const char *name;
	uint16_t bits;
};

extern const struct cb_cipher_entry cb_ciphers[CB_CIPHER_COUNT];
extern const struct cb_mode_entry cb_modes[CB_MODE_COUNT];
/* In the order of their bits in a set of key sizes. */
extern const struct cb_key_size cb_key_sizes[CB_KEY_SIZE_COUNT];

#endif
