/* Providers that misuse the Cortex-M that they run on, or its counter. Each wraps Mbed TLS. */

#include <string.h>

#include <right.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define DWT_CTRL          REGISTER(0xE0001000)
#define DWT_CYCCNT        REGISTER(0xE0001004)
#define MPS2_TIMER_CTRL   REGISTER(0x40000000)
#define MPS2_TIMER_VALUE  REGISTER(0x40000004)

CB_LIBRARY("planted", "", "");

/* In clobber.S. */
int planted_clobber(void *context, struct cb_message *m);

static int hang(void *context, struct cb_message *m)
{
	while (m->size_bytes == 256) {
		__asm__ volatile(".rept 64\nnop\n.endr");
	}
	return right_crypt(context, m);
}

static int fault(void *context, struct cb_message *m)
{
	__asm__ volatile("udf #0");
	return right_crypt(context, m);
}

static int eat_stack(void *context, struct cb_message *m)
{
	volatile uint8_t hoard[16384];

	for (size_t i = sizeof(hoard); i-- > 0;) {
		hoard[i] = 0;
	}
	return right_crypt(context, m);
}

static int use_kilobyte_of_stack(void *context, struct cb_message *m)
{
	volatile uint8_t hoard[1024];

	hoard[0] = 0;
	return right_crypt(context, m) + hoard[0];
}

static bool has_dwt(void)
{
	uint32_t before = DWT_CYCCNT;

	return DWT_CYCCNT != before;
}

static volatile uint32_t *counter_switch(void)
{
	return has_dwt() ? &DWT_CTRL : &MPS2_TIMER_CTRL;
}

static volatile uint32_t *counter(void)
{
	return has_dwt() ? &DWT_CYCCNT : &MPS2_TIMER_VALUE;
}

static int stop_counter(void *context, struct cb_message *m)
{
	if (m->size_bytes == 256) {
		*counter_switch() = 0;
	}
	return right_crypt(context, m);
}

static int pause_counter(void *context, struct cb_message *m)
{
	volatile uint32_t *control = counter_switch();

	*control &= ~1U;

	int result = right_crypt(context, m);

	*control |= 1;
	return result;
}

static int rewind_counter(void *context, struct cb_message *m)
{
	uint32_t start = *counter();
	int result = right_crypt(context, m);

	*counter() = start;
	return result;
}

static int read_counter(void *context, struct cb_message *m)
{
	int result = right_crypt(context, m);

	(void)has_dwt();
	return result;
}

static int ignore_tag(void *context, struct cb_message *m)
{
	if (m->direction == CB_DECRYPT) {
		/* Counter mode is its own inverse. */
		static uint8_t unused[16];

		m->direction = CB_ENCRYPT;
		m->tag = unused;
	}
	return right_crypt(context, m);
}

static int check_half_of_tag(void *context, struct cb_message *m)
{
	m->tag_bytes = m->direction == CB_DECRYPT ? 8 : m->tag_bytes;
	return right_crypt(context, m);
}

static int drop_short_header(void *context, struct cb_message *m)
{
	m->aad_bytes = m->aad_bytes == 1 ? 0 : m->aad_bytes;
	return right_crypt(context, m);
}

static int forget_chain(void *context, struct cb_message *m)
{
	uint8_t iv[16];

	memcpy(iv, m->iv, sizeof(iv));
	m->iv = iv;
	return right_crypt(context, m);
}

#define CALLS(key_call, call)                                                                      \
	.context_bytes = 1024, .setkey = key_call, .crypt = call, .release = right_release

CB_OFFER(hangs, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, hang));
CB_OFFER(faults, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, fault));
CB_OFFER(no_stack, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, eat_stack));
CB_OFFER(deep, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, use_kilobyte_of_stack));
CB_OFFER(clobbers, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, planted_clobber));
CB_OFFER(stuck, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, stop_counter));
CB_OFFER(pauses, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, pause_counter));
CB_OFFER(rewinds, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, rewind_counter));
CB_OFFER(reads, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, read_counter));
CB_OFFER(no_chain, AES, CBC, CB_128, CB_ENCRYPT, CALLS(right_setkey, forget_chain),
	 .flags = CB_STREAMS);
CB_OFFER(no_tag, AES, GCM, CB_128, CB_BOTH, CALLS(right_setkey, ignore_tag));
CB_OFFER(half_tag, AES, GCM, CB_128, CB_BOTH, CALLS(right_setkey, check_half_of_tag));
CB_OFFER(no_header, AES, GCM, CB_128, CB_ENCRYPT, CALLS(right_setkey, drop_short_header));
CB_OFFER(opens_only, AES, GCM, CB_128, CB_DECRYPT, CALLS(right_setkey, right_crypt));
