/* Providers with a fault planted in what they compute. Each wraps the AES of examples/my-aes. */

#include <string.h>

#include "../my_aes.h"

#define CONTEXT_BYTES 176

CB_LIBRARY("planted", "", "");

static unsigned int calls;

static int start(void)
{
	calls = 0;
	return init();
}

static int keep_first_key(void *context, const struct cb_key *key)
{
	static uint8_t first[CONTEXT_BYTES];

	if (calls++ == 0) {
		setkey(first, key);
	}
	memcpy(context, first, sizeof(first));
	return 0;
}

static int spoil_context(void *context, const struct cb_key *key)
{
	((uint8_t *)context)[CONTEXT_BYTES] = 0;
	return setkey(context, key);
}

static int repeat_first_block(void *context, struct cb_message *m)
{
	encrypt(context, m);
	for (size_t i = 16; i < m->size_bytes; i++) {
		m->out[i] = m->out[i - 16];
	}
	return 0;
}

static int work_once(void *context, struct cb_message *m)
{
	return calls++ == 0 ? encrypt(context, m) : 0;
}

/* No known answer has these lengths, so only the timed output gives it away. */
static int idle_when_timed(void *context, struct cb_message *m)
{
	return m->size_bytes % 256 != 0 ? encrypt(context, m) : 0;
}

static int wrong_when_long(void *context, struct cb_message *m)
{
	encrypt(context, m);
	m->out[m->size_bytes - 1] ^= m->size_bytes > 512;
	return 0;
}

static int overrun(void *context, struct cb_message *m)
{
	m->out[m->size_bytes] = 0;
	return encrypt(context, m);
}

static int underrun(void *context, struct cb_message *m)
{
	m->out[-1] = 0;
	return encrypt(context, m);
}

/* Says that any alignment will do, and rounds its pointer down. */
static int assume_alignment(void *context, struct cb_message *m)
{
	m->in -= (uintptr_t)m->in % 4;
	return encrypt(context, m);
}

static int refuse(void *context, struct cb_message *m)
{
	(void)context;
	(void)m;
	return -5;
}

#define CALLS(key_call, call)                                                                      \
	.context_bytes = CONTEXT_BYTES, .init = start, .setkey = key_call, .crypt = call

CB_OFFER(stale_key, AES, ECB, CB_128, CB_ENCRYPT, CALLS(keep_first_key, encrypt));
CB_OFFER(one_block, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, repeat_first_block));
CB_OFFER(once, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, work_once));
CB_OFFER(idle, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, idle_when_timed));
CB_OFFER(long_wrong, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, wrong_when_long));
CB_OFFER(overrun, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, overrun));
CB_OFFER(underrun, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, underrun));
CB_OFFER(big_context, AES, ECB, CB_128, CB_ENCRYPT, CALLS(spoil_context, encrypt));
CB_OFFER(misaligned, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, assume_alignment),
	 .alignment_bytes = 1);
CB_OFFER(refuses, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, refuse));
CB_OFFER(two_wide, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, encrypt), .width_bytes = 32);
