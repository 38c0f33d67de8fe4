/*
 * A provider: the file that lets cipherbench check and time your code.
 *
 *     cipherbench run --provider examples/my-aes --suite quick
 *
 * Part 1 is a plain AES-128 that stands for your code. Part 2 is what you have to write.
 */

#include <string.h>

#include <cipherbench/provider.h>

/*
 * Part 1: your code. It would usually be in files of its own, beside this one.
 *
 * This follows FIPS 197 step by step. It is slow, and its table look-ups depend on the key, as
 * `cipherbench leaks` will tell you. Do not ship it.
 */

#define AES_BLOCK_BYTES 16

struct aes {
	uint8_t round_keys[11][AES_BLOCK_BYTES];
};

static uint8_t sbox[256];

/* Multiplies by 2 in AES's field, GF(2^8). */
static uint8_t twice(uint8_t x)
{
	return (uint8_t)(x << 1) ^ (x >> 7) * 0x1B;
}

static uint8_t rotate(uint8_t x, int bits)
{
	return (uint8_t)(x << bits | x >> (8 - bits));
}

/* An entry of the S-box is its index's inverse in the field, with the bits then mixed. */
static void aes_make_sbox(void)
{
	/* The powers of 3 are every byte but 0. The inverse of power n is power 255 - n. */
	uint8_t powers[256] = {1};

	for (int n = 1; n <= 255; n++) {
		powers[n] = powers[n - 1] ^ twice(powers[n - 1]);
	}
	sbox[0] = 0x63;
	for (int n = 0; n < 255; n++) {
		uint8_t inverse = powers[255 - n];

		sbox[powers[n]] = inverse ^ rotate(inverse, 1) ^ rotate(inverse, 2) ^
				  rotate(inverse, 3) ^ rotate(inverse, 4) ^ 0x63;
	}
}

static void aes_set_key(struct aes *aes, const uint8_t *key)
{
	uint8_t constant = 1;

	memcpy(aes->round_keys[0], key, AES_BLOCK_BYTES);
	for (int round = 1; round < 11; round++) {
		const uint8_t *before = aes->round_keys[round - 1];
		uint8_t *next = aes->round_keys[round];

		/* The first word takes in the last one, rotated and substituted. */
		for (int i = 0; i < 4; i++) {
			next[i] = before[i] ^ sbox[before[12 + (i + 1) % 4]];
		}
		next[0] ^= constant;
		constant = twice(constant);
		for (int i = 4; i < AES_BLOCK_BYTES; i++) {
			next[i] = before[i] ^ next[i - 4];
		}
	}
}

static void mix_column(uint8_t *column)
{
	uint8_t first = column[0];
	uint8_t all = column[0] ^ column[1] ^ column[2] ^ column[3];

	column[0] ^= all ^ twice(column[0] ^ column[1]);
	column[1] ^= all ^ twice(column[1] ^ column[2]);
	column[2] ^= all ^ twice(column[2] ^ column[3]);
	column[3] ^= all ^ twice(column[3] ^ first);
}

static void add_round_key(uint8_t *out, const uint8_t *in, const uint8_t *round_key)
{
	for (int i = 0; i < AES_BLOCK_BYTES; i++) {
		out[i] = in[i] ^ round_key[i];
	}
}

static void aes_encrypt_block(const struct aes *aes, const uint8_t *in, uint8_t *out)
{
	add_round_key(out, in, aes->round_keys[0]);
	for (int round = 1; round <= 10; round++) {
		uint8_t state[AES_BLOCK_BYTES];

		/* SubBytes and ShiftRows. Row r, which is every fourth byte, moves r columns. */
		for (int i = 0; i < AES_BLOCK_BYTES; i++) {
			state[i] = sbox[out[(i + 4 * (i % 4)) % AES_BLOCK_BYTES]];
		}
		for (int i = 0; i < AES_BLOCK_BYTES && round < 10; i += 4) {
			mix_column(&state[i]);
		}
		add_round_key(out, state, aes->round_keys[round]);
	}
}

/* Part 2: the adapter. Each function returns 0 for success. */

/* Optional, and never timed: what your product does once, at start-up. */
static int init(void)
{
	aes_make_sbox();
	return 0;
}

/* Timed as the case's `setkey-encrypt`. The context is `.context_bytes` long, and holds junk. */
static int setkey(void *context, const struct cb_key *key)
{
	aes_set_key(context, key->bytes);
	return 0;
}

/* Timed as the case's `encrypt`. It handles one message, and is called for many under one key. */
static int encrypt(void *context, struct cb_message *message)
{
	for (size_t at = 0; at < message->size_bytes; at += AES_BLOCK_BYTES) {
		aes_encrypt_block(context, message->in + at, message->out + at);
	}
	return 0;
}

/* The library's name, version and settings, for the results. */
CB_LIBRARY("my-aes", "1.0", "byte by byte");

/* One of these for each cipher and mode. This one makes the cases my-aes/aes-128/ecb/... */
CB_OFFER(my_aes, AES, ECB, CB_128, CB_ENCRYPT, .alignment_bytes = 1,
	 .context_bytes = sizeof(struct aes), .init = init, .setkey = setkey, .crypt = encrypt);
