/*
 * Keys, IVs, headers and messages, each a function of a small number. The host makes the same
 * bytes in host/cipherbench/decode/inputs.py, so none of them crosses the UART.
 */

#ifndef CIPHERBENCH_INPUT_H_
#define CIPHERBENCH_INPUT_H_

#include <stddef.h>
#include <stdint.h>

enum cb_part {
	CB_PART_KEY = 1,
	/* Or a nonce, or a salt. */
	CB_PART_IV,
	/* Or a KDF's info. */
	CB_PART_AAD,
	CB_PART_DATA,
	CB_PART_OUTPUT,
};

struct cb_input {
	enum cb_part part;
	uint32_t seed;
	uint32_t state;
	uint32_t words_left;
};

struct cb_input cb_input_start(enum cb_part part, uint32_t number);

/* Only the last read from an input may be of a size that is no multiple of 4. */
void cb_input_read(struct cb_input *input, uint8_t *out, size_t size_bytes);

#endif
