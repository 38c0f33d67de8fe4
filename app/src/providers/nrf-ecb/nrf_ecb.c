/* The nRF52's ECB engine with no driver in between. */

#include <string.h>

#include <cipherbench/provider.h>

#include "registers.h"

struct context {
	struct ecb_data data;
	uint32_t earlier_pointer;
};

CB_LIBRARY("nrf-ecb", "", "");

static int setkey(void *opaque, const struct cb_key *key)
{
	struct context *context = opaque;

	memcpy(context->data.key, key->bytes, sizeof(context->data.key));
	context->earlier_pointer = ECBDATAPTR;
	ECBDATAPTR = (uintptr_t)context;
	return 0;
}

static int encrypt(void *opaque, struct cb_message *m)
{
	struct context *context = opaque;
	const uint32_t *in = (const uint32_t *)m->in;
	uint32_t *out = (uint32_t *)m->out;

	for (size_t left = m->size_bytes; left > 0; left -= 16, in += 4, out += 4) {
		__builtin_memcpy(context->data.cleartext, __builtin_assume_aligned(in, 4), 16);
		if (!ecb_run()) {
			return 1;
		}
		__builtin_memcpy(__builtin_assume_aligned(out, 4), context->data.ciphertext, 16);
	}
	return 0;
}

static void release(void *opaque)
{
	ECBDATAPTR = ((struct context *)opaque)->earlier_pointer;
}

CB_OFFER(nrf_ecb, AES, ECB, CB_128, CB_ENCRYPT, .flags = CB_ENGINE, .alignment_bytes = 4,
	 .context_bytes = sizeof(struct context), .setkey = setkey, .crypt = encrypt,
	 .release = release);
