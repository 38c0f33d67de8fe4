/* What the two files of authenticated encryption share. */

#ifndef CIPHERBENCH_AEAD_H_
#define CIPHERBENCH_AEAD_H_

#include "message.h"

enum cb_forged_part {
	CB_FORGED_TAG,
	CB_FORGED_TEXT,
	CB_FORGED_HEADER,
	CB_FORGED_NONCE,
};

/* Bits to flip before decryption: in the first 16 bytes of a part, or in its last 16. */
struct cb_forgery {
	enum cb_forged_part part;
	bool from_end;
	uint8_t flips[CB_MAX_TAG_BYTES];
};

/* Runs message `number`, with the last piece forged unless `forgery` is NULL. */
enum cb_verdict cb_aead_run(struct cb_trial *trial, uint32_t number, size_t size_bytes,
			    const struct cb_forgery *forgery);
/* Calls on the latest piece with the bits flipped, and flips them back. */
enum cb_verdict cb_aead_call_forged(struct cb_trial *trial, const struct cb_forgery *forgery);

enum cb_verdict cb_aead_forge(struct cb_trial *trial, enum cb_forging how, uint32_t number);

#endif
