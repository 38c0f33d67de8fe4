/* Providers that use the C runtime, the heap or the chip's settings, rightly or not. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <right.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define CPUID             REGISTER(0xE000ED00)
#define SYST_CSR          REGISTER(0xE000E010)
#define NVMC_ICACHECNF    REGISTER(0x4001E540)

CB_LIBRARY("planted", "", "");

static bool constructed;
static void *volatile block;

__attribute__((constructor)) static void construct(void)
{
	constructed = true;
}

static int need_constructor(void)
{
	return !constructed;
}

static int check_size(void *context, struct cb_message *m)
{
	assert(m->size_bytes != 256);
	return right_crypt(context, m);
}

static int greet(void)
{
	printf("hello from %s #%d\n", "init", 1);
	return 0;
}

static int trace(void *context, struct cb_message *m)
{
	putchar('.');
	return right_crypt(context, m);
}

static int take_much(void *context, struct cb_message *m)
{
	block = malloc(70000);
	free(block);
	return right_crypt(context, m);
}

static int take_by_size(void *context, struct cb_message *m)
{
	block = malloc(m->size_bytes);
	free(block);
	return right_crypt(context, m);
}

static int take_in_init(void)
{
	block = malloc(3000);
	free(block);
	return 0;
}

static int take_once(void *context, const struct cb_key *key)
{
	static void *volatile kept;

	kept = kept ?: malloc(5000);
	return right_setkey(context, key);
}

/* The key waits at the end of the context. */
static const struct cb_key **waiting_key(void *context)
{
	return (const struct cb_key **)((uint8_t *)context + RIGHT_CONTEXT_BYTES) - 1;
}

static int put_key_off(void *context, const struct cb_key *key)
{
	*waiting_key(context) = key;
	return 0;
}

static int key_then_crypt(void *context, struct cb_message *m)
{
	if (*waiting_key(context) != NULL) {
		right_setkey(context, *waiting_key(context));
		*waiting_key(context) = NULL;
	}
	return right_crypt(context, m);
}

__attribute__((noipa)) static int touch_top_of_frame(void)
{
	volatile uint8_t frame[3000];

	frame[sizeof(frame) - 1] = 0;
	return frame[sizeof(frame) - 1];
}

static int leave_frame_unwritten(void *context, struct cb_message *m)
{
	return right_crypt(context, m) + touch_top_of_frame();
}

static int leave_interrupts_off(void *context, struct cb_message *m)
{
	__asm__ volatile("cpsid i");
	return right_crypt(context, m);
}

static int lock_briefly(void *context, struct cb_message *m)
{
	__asm__ volatile("cpsid i\n cpsie i");
	return right_crypt(context, m);
}

/* SysTick is the second clock, and no other provider's row may suffer for this. */
static int stop_systick(void)
{
	SYST_CSR = 0;
	return 0;
}

static int start_systick(void)
{
	SYST_CSR |= 1;
	return 0;
}

/* The rest are for the nRF52840, and its Cortex-M4. */
static int need_nrf52(void)
{
	return (CPUID >> 4 & 0xFFF) == 0xC24 ? 0 : CB_UNSUPPORTED;
}

static int cache_off_in_init(void)
{
	if (need_nrf52() == 0) {
		NVMC_ICACHECNF = 0;
	}
	return need_nrf52();
}

static int cache_off(void *context, struct cb_message *m)
{
	NVMC_ICACHECNF = 0;
	return right_crypt(context, m);
}

static int spill_to_s0(void *context, struct cb_message *m)
{
	__asm__ volatile(".inst.w 0xEE000A10"); /* vmov s0, r0 */
	return right_crypt(context, m);
}

static int spill_to_s31(void *context, struct cb_message *m)
{
	__asm__ volatile(".inst.w 0xEE0F0A90"); /* vmov s31, r0 */
	return right_crypt(context, m);
}

#define CALLS(start, key_call, call)                                                               \
	.context_bytes = RIGHT_CONTEXT_BYTES, .init = start, .setkey = key_call, .crypt = call
#define INIT(start)       CALLS(start, right_setkey, right_crypt)
#define CRYPT(call)       CALLS(NULL, right_setkey, call)
#define ON_NRF52840(call) CALLS(need_nrf52, right_setkey, call)

CB_OFFER(plain, AES, CBC, CB_128, CB_ENCRYPT, INIT(NULL));
CB_OFFER(constructs, AES, CBC, CB_128, CB_ENCRYPT, INIT(need_constructor));
CB_OFFER(asserts, AES, CBC, CB_128, CB_ENCRYPT, CRYPT(check_size));
CB_OFFER(greets, AES, CBC, CB_128, CB_ENCRYPT, INIT(greet));
CB_OFFER(traces, AES, CBC, CB_128, CB_ENCRYPT, CRYPT(trace));
CB_OFFER(heap_once, AES, CBC, CB_128, CB_ENCRYPT, CALLS(NULL, take_once, right_crypt));
CB_OFFER(heap_large, AES, CBC, CB_128, CB_ENCRYPT, CRYPT(take_much));
CB_OFFER(heap_sized, AES, CBC, CB_128, CB_ENCRYPT, CRYPT(take_by_size));
CB_OFFER(heap_init, AES, CBC, CB_128, CB_ENCRYPT, INIT(take_in_init));
CB_OFFER(lazy, AES, CBC, CB_128, CB_ENCRYPT, CALLS(NULL, put_key_off, key_then_crypt));
CB_OFFER(sparse, AES, CBC, CB_128, CB_ENCRYPT, CRYPT(leave_frame_unwritten));
CB_OFFER(masks, AES, CBC, CB_128, CB_ENCRYPT, CRYPT(leave_interrupts_off));
CB_OFFER(locks, AES, CBC, CB_128, CB_ENCRYPT, CRYPT(lock_briefly));
CB_OFFER(no_systick, AES, CBC, CB_128, CB_ENCRYPT, INIT(stop_systick));
CB_OFFER(uses_systick, AES, CBC, CB_128, CB_ENCRYPT, INIT(start_systick));
CB_OFFER(cache_init, AES, CBC, CB_128, CB_ENCRYPT, INIT(cache_off_in_init));
CB_OFFER(cache_call, AES, CBC, CB_128, CB_ENCRYPT, ON_NRF52840(cache_off));
CB_OFFER(spills, AES, CBC, CB_128, CB_ENCRYPT, ON_NRF52840(spill_to_s0));
CB_OFFER(spoils_s31, AES, CBC, CB_128, CB_ENCRYPT, ON_NRF52840(spill_to_s31));
