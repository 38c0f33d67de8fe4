/* Providers that misbehave in ways that only a desktop process, or a batch, can show. */

#define _GNU_SOURCE

#include <assert.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../planted/my_aes.h"

/* Whether the address goes up in even steps, as it does in a batch but for the last call. */
static bool in_mid_batch(const void *address)
{
	static const char *last, *before_last;
	const char *now = address;
	bool steady = last != NULL && now > last && now - last == last - before_last;

	before_last = last;
	last = now;
	return steady && now - before_last > 64;
}

static int lazy(void *context, struct cb_message *m)
{
	return in_mid_batch(m->out) ? 0 : encrypt(context, m);
}

static int spills(void *context, struct cb_message *m)
{
	if (in_mid_batch(m->out)) {
		m->out[m->size_bytes] = 0;
	}
	return encrypt(context, m);
}

static int lazy_setkey(void *context, const struct cb_key *key)
{
	return in_mid_batch(context) ? 0 : setkey(context, key);
}

static int slots_in_use;

static int take_slot(void *context, const struct cb_key *key)
{
	if (slots_in_use == 5) {
		return -1;
	}
	slots_in_use++;
	return setkey(context, key);
}

static void free_slot(void *context)
{
	slots_in_use--;
}

static int dies(void *context, struct cb_message *m)
{
	return raise(SIGKILL);
}

static int sleeps(void *context, struct cb_message *m)
{
	usleep(m->size_bytes > 8192 ? 50000 : 0);
	return encrypt(context, m);
}

static int init_if_pinned(void)
{
	cpu_set_t allowed;

	sched_getaffinity(0, sizeof(allowed), &allowed);
	return CPU_COUNT(&allowed) == 1 ? init() : -1;
}

static int asserts(void *context, struct cb_message *m)
{
	assert(m->size_bytes != 1024);
	return encrypt(context, m);
}

static int prints(void *context, struct cb_message *m)
{
	fprintf(stderr, "%zu bytes\n", m->size_bytes);
	return encrypt(context, m);
}

/* These two give the right answer, and only a sanitizer objects. */
static int peeks(void *context, struct cb_message *m)
{
	volatile char *volatile block = calloc(1, 16);

	(void)block[16];
	free((void *)block);
	return encrypt(context, m);
}

static int overflows(void *context, struct cb_message *m)
{
	volatile int most = INT32_MAX;

	most += m->size_bytes > 0;
	return encrypt(context, m);
}

#define CALLS(init_, setkey_, crypt_)                                                              \
	.context_bytes = 176, .init = init_, .setkey = setkey_, .crypt = crypt_

CB_LIBRARY("planted", "1", "");
CB_OFFER(lazy, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, lazy));
CB_OFFER(spills, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, spills));
CB_OFFER(lazy_key, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, lazy_setkey, encrypt));
CB_OFFER(five_slots, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, take_slot, encrypt),
	 .release = free_slot);
CB_OFFER(dies, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, dies));
CB_OFFER(sleeps, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, sleeps));
CB_OFFER(pinned, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init_if_pinned, setkey, encrypt));
CB_OFFER(asserts, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, asserts));
CB_OFFER(prints, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, prints));
CB_OFFER(peeks, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, peeks));
CB_OFFER(overflows, AES, ECB, CB_128, CB_ENCRYPT, CALLS(init, setkey, overflows));
