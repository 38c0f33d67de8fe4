/* The nRF52's ECB engine with no driver in between. */

#include <string.h>

#include <cipherbench/provider.h>

#include "registers.h"

CB_LIBRARY("nrf-ecb", "", "");

static int setkey(void *context, const struct cb_key *key)
{
	struct ecb_data *data = context;

	memcpy(data->key, key->bytes, sizeof(data->key));
	return 0;
}

static int encrypt(void *context, struct cb_message *m)
{
	const uint32_t *in = (const uint32_t *)m->in;
	uint32_t *out = (uint32_t *)m->out;

	for (size_t left = m->size_bytes; left > 0; left -= 16, in += 4, out += 4) {
		if (!ecb_encrypt(context, __builtin_assume_aligned(in, 4),
				 __builtin_assume_aligned(out, 4))) {
			return 1;
		}
	}
	return 0;
}

CB_OFFER(nrf_ecb, AES, ECB, CB_128, CB_ENCRYPT, .flags = CB_ENGINE, .alignment_bytes = 4,
	 .context_bytes = sizeof(struct ecb_data), .setkey = setkey, .crypt = encrypt);
