#include "input.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The inputs are defined as little-endian words"
#endif

/*
 * The stream repeats, so that the host can make 100 MB of it at once. The period is prime, so no
 * piece or block size lines up with it.
 */
#define PERIOD_WORDS 1021

struct cb_input cb_input_start(enum cb_part part, uint32_t number)
{
	return (struct cb_input){.part = part,
				 .seed = ((uint32_t)part << 16 | number) * 0x9E3779B9U};
}

void cb_input_read(struct cb_input *input, uint8_t *out, size_t size_bytes)
{
	while (size_bytes > 0) {
		if (input->words_left == 0) {
			input->state = input->seed;
			input->words_left = PERIOD_WORDS;
		}

		size_t words = (size_bytes + 3) / 4;
		uint32_t x = input->state;

		words = words < input->words_left ? words : input->words_left;
		input->words_left -= words;
		for (; words > 0; words--) {
			/* Marsaglia's xorshift32. */
			x ^= x << 13;
			x ^= x >> 17;
			x ^= x << 5;
			if (size_bytes < 4) {
				uint32_t last = x;

				memcpy(out, &last, size_bytes);
				return;
			}
			memcpy(out, &x, 4);
			out += 4;
			size_bytes -= 4;
		}
		input->state = x;
	}
}
