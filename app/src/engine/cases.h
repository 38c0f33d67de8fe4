/* The cases that the offers in this image make, and their ids. */

#ifndef CIPHERBENCH_CASES_H_
#define CIPHERBENCH_CASES_H_

#include <cipherbench/provider.h>

#include "algorithms.h"

#define CB_PROVIDER_BYTES 40
#define CB_ID_BYTES       104

#define CB_MAX_AAD_BYTES     256
#define CB_MAX_TAG_BYTES     16
#define CB_DEFAULT_AAD_BYTES 13
#define CB_DEFAULT_TAG_BYTES 16

/* The lengths that go with an AEAD's message. All are 0 for the other kinds. */
struct cb_shape {
	uint16_t aad_bytes;
	uint8_t tag_bytes;
	uint8_t nonce_bytes;
};

struct cb_case {
	const struct cb_offer *offer;
	uint16_t key_bits;
	enum cb_direction direction;
	bool setkey;
	char id[CB_ID_BYTES];
};

/*
 * Finds the next case whose id matches `pattern`, where * and ? are wild. `*cursor` starts at 0,
 * and is left on the case that was found.
 */
bool cb_case_find(const char *pattern, uint32_t *cursor, struct cb_case *found);

/* An offer that encrypts in the case's cipher, key size and mode, its own if it can; or NULL. */
const struct cb_offer *cb_case_sealer(const struct cb_case *c);

static inline bool cb_needs_interrupts(const struct cb_offer *offer)
{
	return (offer->flags & CB_NEEDS_INTERRUPTS) != 0;
}

static inline const struct cb_mode_entry *cb_case_mode(const struct cb_case *c)
{
	return &cb_modes[c->offer->mode];
}

/* Authenticated decryption needs a true tag, so its input is made by encrypting. */
static inline bool cb_case_opens(const struct cb_case *c)
{
	return cb_case_mode(c)->kind == CB_KIND_AEAD && c->direction == CB_DECRYPT;
}

size_t cb_case_key_bytes(const struct cb_case *c);
size_t cb_case_block_bytes(const struct cb_case *c);
/* Of a MAC or a hash; otherwise 0. */
size_t cb_case_digest_bytes(const struct cb_case *c);
/* Sizes must be multiples of this. */
size_t cb_case_width_bytes(const struct cb_case *c);
/* The shortest message that shows a key at work. */
size_t cb_case_short_bytes(const struct cb_case *c);
bool cb_case_streams(const struct cb_case *c);

/* What `wanted` means in this case's mode. A nonce of 0 is the mode's usual one. */
struct cb_shape cb_case_shape(const struct cb_case *c, struct cb_shape wanted);
/* Whether the mode allows these lengths together. */
bool cb_case_takes(const struct cb_case *c, struct cb_shape shape, uint32_t size_bytes);

#endif
