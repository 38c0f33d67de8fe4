/* Turns a true message into a forged one, and back. */

#ifndef CIPHERBENCH_FLIPS_H_
#define CIPHERBENCH_FLIPS_H_

#include "cases.h"

enum cb_part {
	CB_PART_TAG,
	CB_PART_TEXT,
	CB_PART_HEADER,
	CB_PART_NONCE,
};

/* Bits to flip before decryption: in the first 16 bytes of a part, or in its last 16. */
struct cb_forgery {
	enum cb_part part;
	bool from_end;
	uint8_t flips[CB_MAX_TAG_BYTES];
};

/* Flips the bits, if this is the last piece and `forgery` is not NULL. A second call undoes it. */
void cb_flip(const struct cb_message *m, const struct cb_forgery *forgery);

#endif
