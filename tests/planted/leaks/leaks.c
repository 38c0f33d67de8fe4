/*
 * Providers with a leak planted in them, and some that only look as if they had one. Each wraps
 * BearSSL's constant-time AES. The tests find a leak's line by the provider's name in its comment.
 */

#include <string.h>

#include <bearssl.h>
#include <cipherbench/provider.h>

#define CONTEXT_BYTES   512
#define CPACR           0xE000ED88
#define SYSTICK         ((volatile uint32_t *)0xE000E010)
#define NRF_GPIO_OUT    (*(volatile uint32_t *)0x50000504)
#define NRF_ECB_POINTER (*(volatile uint32_t *)0x4000E504)

CB_LIBRARY("planted", "", "");

static volatile uint32_t sink;
static volatile uint8_t table[256];

__attribute__((noipa)) static void work(void)
{
	sink++;
}

struct keys {
	br_aes_ct_ctr_keys ctr;
	br_gcm_context gcm;
};

__attribute__((noipa)) static int setkey(void *context, const struct cb_key *key)
{
	struct keys *keys = context;

	if (key->mode == CB_GCM) {
		br_aes_ct_ctr_init(&keys->ctr, key->bytes, key->size_bytes);
		br_gcm_init(&keys->gcm, &keys->ctr.vtable, br_ghash_ctmul);
	} else {
		br_aes_ct_cbcenc_init(context, key->bytes, key->size_bytes);
	}
	return 0;
}

__attribute__((noipa)) static int cbc(void *context, struct cb_message *m)
{
	br_aes_ct_cbcenc_run(context, m->iv, memcpy(m->out, m->in, m->size_bytes), m->size_bytes);
	return 0;
}

static int gcm(struct keys *keys, struct cb_message *m)
{
	bool encrypts = m->direction == CB_ENCRYPT;

	br_gcm_reset(&keys->gcm, m->iv, m->iv_bytes);
	br_gcm_aad_inject(&keys->gcm, m->aad, m->aad_bytes);
	br_gcm_flip(&keys->gcm);
	br_gcm_run(&keys->gcm, encrypts, memcpy(m->out, m->in, m->size_bytes), m->size_bytes);
	if (encrypts) {
		br_gcm_get_tag_trunc(&keys->gcm, m->tag, m->tag_bytes);
		return 0;
	}
	return br_gcm_check_tag_trunc(&keys->gcm, m->tag, m->tag_bytes) - 1;
}

__attribute__((always_inline)) static inline void test_bit(const uint8_t *bytes)
{
	if (bytes[3] & 4) { /* key-bit */
		work();
	}
}

static int key_bit(void *context, const struct cb_key *key)
{
	test_bit(key->bytes);
	return setkey(context, key);
}

static int one_value(void *context, struct cb_message *m)
{
	if (m->in[21] == 0xA7) { /* one-value */
		work();
	}
	return cbc(context, m);
}

static int refuse_zeros(void *context, const struct cb_key *key)
{
	uint8_t any = 0;

	for (size_t i = 0; i < key->size_bytes; i++) {
		any |= key->bytes[i];
	}
	if (any == 0) { /* weak-key */
		return -1;
	}
	return setkey(context, key);
}

static int store_under_it(void *context, const struct cb_key *key)
{
	__asm__ volatile("tst %0, #1" : : "r"(key->bytes[0]) : "cc"); /* it-block */
	__asm__ volatile("it ne\n strne %0, [%0]" : : "r"(&sink) : "memory");
	return setkey(context, key);
}

static int divide(void *context, const struct cb_key *key)
{
	sink = 100000U / (key->bytes[0] + 1U); /* divides */
	return setkey(context, key);
}

static uint32_t key_word(const struct cb_key *key)
{
	uint32_t word;

	memcpy(&word, key->bytes, sizeof(word));
	return word;
}

static int shuffle_and_divide(void *context, const struct cb_key *key)
{
	uint32_t word = key_word(key);

	__asm__("rev %0, %0\n rbit %0, %0\n uadd8 %0, %0, %0\n"
		"cmp %0, %0\n it eq\n uxtb16eq %0, %0"
		: "+r"(word)
		:
		: "cc");
	sink = word / (sink % 2 + 7); /* shuffles */
	return setkey(context, key);
}

static int divide_under_it(void *context, const struct cb_key *key)
{
	uint32_t large = UINT32_MAX, one = 1;

	__asm__ volatile("" : "+r"(large), "+r"(one));
	__asm__ volatile("tst %0, #1" : : "r"(key->bytes[0]) : "cc"); /* it-divides */
	__asm__ volatile("it ne\n udivne %0, %0, %1" : "+r"(large) : "r"(one));
	return setkey(context, key);
}

static int misalign(void *context, const struct cb_key *key)
{
	const volatile uint8_t *at = &table[key->bytes[0] % 4];

	__asm__ volatile("ldr %0, [%0]" : "+r"(at)); /* misaligns */
	return setkey(context, key);
}

static int pick_memory(void *context, const struct cb_key *key)
{
	static const uint8_t in_flash[1] = {1};
	uintptr_t mask = -(uintptr_t)(key->bytes[0] & 1);
	uintptr_t at = ((uintptr_t)in_flash & mask) | ((uintptr_t)table & ~mask);

	sink = *(const volatile uint8_t *)at; /* picks-memory */
	return setkey(context, key);
}

/* The first of these differs under every input, and must not hide the others. */
static int leak_often(void *context, const struct cb_key *key)
{
	for (size_t i = 0; i < 128; i++) {
		if (key->bytes[i / 8] >> i % 8 & 1) { /* often-1 */
			work();
		}
	}
	for (volatile uint8_t left = key->bytes[1] % 8; left > 0; left--) { /* often-2 */
		work();
	}
	for (size_t i = 0; i < 16; i++) {
		sink = table[i];
	}
	sink = table[key->bytes[2]]; /* often-3 */
	test_bit(key->bytes);
	return setkey(context, key);
}

/* The model does not read the floating-point registers. */
static int divide_floats(void *context, const struct cb_key *key)
{
	*(volatile uint32_t *)CPACR |= 0xF << 20;
	__asm__ volatile("dsb\n isb" : : : "memory");
	__asm__ volatile(".fpu fpv4-sp-d16\n vmov s0, %0" : : "r"(key_word(key)));
	__asm__ volatile("vdiv.f32 s0, s0, s0"); /* floats */
	return setkey(context, key);
}

/* Neither the operands nor the condition changes any cycles here. */
static int divide_evenly(void *context, const struct cb_key *key)
{
	uint32_t word = key_word(key);

	__asm__ volatile("tst %0, #1\n it ne\n mulne %0, %0, %0" : "+r"(word) : : "cc");
	sink = (word | 0x80000000U) / (key->size_bytes + 1);
	return setkey(context, key);
}

static int in_bulk(void *context, struct cb_message *m)
{
	if (m->size_bytes >= 128 && (m->in[100] & 1)) { /* in-bulk */
		work();
	}
	return cbc(context, m);
}

static int look_up(void *context, struct cb_message *m)
{
	sink = table[m->in[0]]; /* looks-up */
	return cbc(context, m);
}

static int stop_at_mismatch(void *context, struct cb_message *m)
{
	static uint8_t again[256];
	uint8_t tag[16];
	struct cb_message sealing = *m;

	if (gcm(context, m) == 0) {
		return 0;
	}
	sealing.in = m->out;
	sealing.out = again;
	sealing.tag = tag;
	sealing.direction = CB_ENCRYPT;
	gcm(context, &sealing);
	for (size_t i = 0; tag[i] == m->tag[i]; i++) { /* early-exit */
		work();
	}
	return -1;
}

/* Branches and addresses that follow the IV, a count of calls and a pool that never repeats. */
static int public_only(void *context, struct cb_message *m)
{
	static unsigned int calls;
	static uint8_t pool[7][CONTEXT_BYTES] __attribute__((aligned(8)));

	calls++;
	sink = table[m->iv[0]] + table[calls % 256];
	if ((m->iv[1] & 1) != (calls % 3 == 0) || calls == 100) {
		work();
	}
	return cbc(memcpy(pool[calls % 7], context, CONTEXT_BYTES), m);
}

/* Passes the known answers, and has no branch. */
static int wrong_for_ones(void *context, struct cb_message *m)
{
	uint8_t all = 0xFF;

	for (size_t i = 0; i < 16; i++) {
		all &= m->in[i];
	}
	cbc(context, m);
	m->out[0] ^= (all + 1) >> 8;
	return 0;
}

static int fault_for_zeros(void *context, const struct cb_key *key)
{
	if (refuse_zeros(context, key) != 0) {
		__builtin_trap();
	}
	return 0;
}

static int use_peripheral(void *context, struct cb_message *m)
{
	NRF_GPIO_OUT = 0;
	return cbc(context, m);
}

/* It starts its engine at the first use, and leaves it running. */
static int use_engine(void *context, struct cb_message *m)
{
	if (NRF_ECB_POINTER != (uintptr_t)&sink) {
		NRF_ECB_POINTER = (uintptr_t)&sink;
		work();
	}
	return cbc(context, m);
}

static uint32_t uptime(void)
{
	static bool started;

	if (!started) {
		SYSTICK[1] = 0xFFFF;
		SYSTICK[2] = 0;
		SYSTICK[0] = 5;
		started = true;
	}
	return SYSTICK[2];
}

/* As a driver does for a time-out. */
static int read_clock(void *context, struct cb_message *m)
{
	sink = uptime() / (sink % 2 + 7);
	return use_engine(context, m);
}

static int wait_for_clock(void *context, struct cb_message *m)
{
	for (uint32_t start = uptime(); uptime() == start;) {
	}
	return use_engine(context, m);
}

#define ON_ENGINE(key_call, call) CALLS(key_call, call), .flags = CB_ENGINE
#define CALLS(key_call, call)     .context_bytes = CONTEXT_BYTES, .setkey = key_call, .crypt = call

CB_OFFER(key_bit, AES, CBC, CB_128, CB_ENCRYPT, CALLS(key_bit, cbc));
CB_OFFER(one_value, AES, CBC, CB_128, CB_ENCRYPT, CALLS(setkey, one_value));
CB_OFFER(weak_key, AES, CBC, CB_128, CB_ENCRYPT, CALLS(refuse_zeros, cbc));
CB_OFFER(it_block, AES, CBC, CB_128, CB_ENCRYPT, CALLS(store_under_it, cbc));
CB_OFFER(divides, AES, CBC, CB_128, CB_ENCRYPT, CALLS(divide, cbc));
CB_OFFER(shuffles, AES, CBC, CB_128, CB_ENCRYPT, CALLS(shuffle_and_divide, cbc));
CB_OFFER(it_divides, AES, CBC, CB_128, CB_ENCRYPT, CALLS(divide_under_it, cbc));
CB_OFFER(misaligns, AES, CBC, CB_128, CB_ENCRYPT, CALLS(misalign, cbc));
CB_OFFER(picks_memory, AES, CBC, CB_128, CB_ENCRYPT, CALLS(pick_memory, cbc));
CB_OFFER(often, AES, CBC, CB_128, CB_ENCRYPT, CALLS(leak_often, cbc));
CB_OFFER(floats, AES, CBC, CB_128, CB_ENCRYPT, CALLS(divide_floats, cbc));
CB_OFFER(even, AES, CBC, CB_128, CB_ENCRYPT, CALLS(divide_evenly, cbc));
CB_OFFER(in_bulk, AES, CBC, CB_128, CB_ENCRYPT, CALLS(setkey, in_bulk));
CB_OFFER(looks_up, AES, CBC, CB_128, CB_ENCRYPT, CALLS(setkey, look_up));
CB_OFFER(early_exit, AES, GCM, CB_128, CB_DECRYPT, CALLS(setkey, stop_at_mismatch));
CB_OFFER(faults, AES, CBC, CB_128, CB_ENCRYPT, CALLS(fault_for_zeros, cbc));
CB_OFFER(public_only, AES, CBC, CB_128, CB_ENCRYPT, CALLS(setkey, public_only));
CB_OFFER(wrong_once, AES, CBC, CB_128, CB_ENCRYPT, CALLS(setkey, wrong_for_ones));
CB_OFFER(peripheral, AES, CBC, CB_128, CB_ENCRYPT, CALLS(setkey, use_peripheral));
CB_OFFER(engine_clean, AES, CBC, CB_128, CB_ENCRYPT, ON_ENGINE(setkey, use_engine));
CB_OFFER(engine_leaks, AES, CBC, CB_128, CB_ENCRYPT, ON_ENGINE(key_bit, use_engine));
CB_OFFER(reads_clock, AES, CBC, CB_128, CB_ENCRYPT, ON_ENGINE(setkey, read_clock));
CB_OFFER(waits, AES, CBC, CB_128, CB_ENCRYPT, ON_ENGINE(setkey, wait_for_clock));
