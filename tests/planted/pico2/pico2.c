/*
 * Faults and leaks for both cores of the Pico 2, planted round the example's AES. The tests find a
 * leak's line by the provider's name in its comment.
 */

#include <cipherbench/provider.h>

#pragma push_macro("CB_OFFER")
#undef CB_OFFER
#define CB_OFFER(...)
#include "../../../examples/my-aes/my_aes.c"
#pragma pop_macro("CB_OFFER")

static volatile int32_t sink;
static const uint8_t constants[256] = {1, 2, 3};

static int hang(void *context, struct cb_message *m)
{
	while (m->size_bytes > 0) {
		sink++;
	}
	return encrypt(context, m);
}

static int trap(void *context, struct cb_message *m)
{
	if (m->size_bytes > 0) {
		__builtin_trap();
	}
	return encrypt(context, m);
}

static int jump_astray(void *context, struct cb_message *m)
{
	return ((__typeof__(encrypt) *)0x70000001)(context, m);
}

/* Only the Cortex-M33 allows this. */
static int misalign(void *context, struct cb_message *m)
{
	const volatile int32_t *volatile odd = (void *)((uint8_t *)context + 1);

	sink = *odd;
	return encrypt(context, m);
}

static int divide(void *context, const struct cb_key *key)
{
	volatile int32_t divisor = 3;

	sink = (int8_t)key->bytes[0] * 0x10000 / divisor; /* divides */
	return setkey(context, key);
}

/* On Hazard3 this is one of the instructions that Renode lacks. */
static int look_up(void *context, const struct cb_key *key)
{
#ifdef __riscv
	register const uint8_t *at __asm__("a0") = &constants[key->bytes[1]];

	__asm__ volatile(".insn 2, 0x8108" : "+r"(at)); /* looks-up: c.lbu a0, 0(a0) */
#else
	sink = constants[key->bytes[1]]; /* looks-up */
#endif
	return setkey(context, key);
}

#define CALLS(setkey_call, crypt_call)                                                             \
	.alignment_bytes = 1, .context_bytes = sizeof(struct aes), .init = init,                   \
	.setkey = setkey_call, .crypt = crypt_call

CB_OFFER(honest, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, encrypt));
CB_OFFER(hangs, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, hang));
CB_OFFER(traps, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, trap));
CB_OFFER(strays, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, jump_astray));
CB_OFFER(misaligns, AES, ECB, CB_128, CB_ENCRYPT, CALLS(setkey, misalign));
CB_OFFER(divides, AES, ECB, CB_128, CB_ENCRYPT, CALLS(divide, encrypt));
CB_OFFER(looks_up, AES, ECB, CB_128, CB_ENCRYPT, CALLS(look_up, encrypt));
