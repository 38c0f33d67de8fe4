/*
 * Follows the stack pointer in QEMU, where nothing else can. Its clock counts instructions, so
 * SysTick can interrupt a call after every third, and the handler keeps the lowest value.
 */

#include "cortex_m.h"

#ifdef CB_ARMV7_M

#define ICSR  CB_REGISTER(0xE000ED04)
#define VTOR  CB_REGISTER(0xE000ED08)
#define SHPR3 CB_REGISTER(0xE000ED20)

#define ICSR_PENDSTCLR (1U << 25)
#define ICSR_PENDSTSET (1U << 26)
#define SYSTICK_VECTOR 15

#define HANDLER_INSTRUCTIONS 20
#define STRIDE_INSTRUCTIONS  3
/* Each takes the emulator some microseconds. */
#define MOST_SAMPLES 30000
#define TRIAL_ROUNDS 64

__attribute__((used)) volatile struct {
	uint32_t lowest;
	uint32_t samples_left;
} cb_sampled;

static struct {
	uint32_t vtor, shpr3, csr, rvr, pending;
} kept;

/* Works out the stack pointer from the exception's frame. Every path is equally long. */
__attribute__((naked)) static void take_sample(void)
{
	__asm__ volatile(".syntax unified\n"
			 "mov r0, sp\n tst lr, #4\n it ne\n mrsne r0, psp\n"
			 "ldr r1, [r0, #28]\n ubfx r1, r1, #9, #1\n add r0, r0, r1, lsl #2\n"
			 "tst lr, #16\n ite ne\n addne r0, #32\n addeq r0, #104\n"
			 "ldr r3, =cb_sampled\n ldm r3, {r1, r2}\n"
			 "cmp r0, r1\n it lo\n movlo r1, r0\n"
			 "subs r2, #1\n stm r3, {r1, r2}\n"
			 "it ne\n bxne lr\n"
			 "ldr r3, =0xE000E010\n str r2, [r3]\n bx lr\n .ltorg");
}

static void borrow_systick(void)
{
	kept.csr = SYST_CSR;
	kept.rvr = SYST_RVR;
	kept.pending = ICSR & ICSR_PENDSTSET;
	SYST_CSR = 0;
}

static void run_systick(uint32_t reload, uint32_t control)
{
	SYST_CSR = 0;
	ICSR = ICSR_PENDSTCLR;
	SYST_RVR = reload;
	SYST_CVR = 0;
	SYST_CSR = control;
}

static void return_systick(void)
{
	run_systick(kept.rvr, kept.csr);
	ICSR = kept.pending;
}

static uint32_t ticks_for(cb_call loop, uint32_t rounds)
{
	void *chain[4] = {chain};

	run_systick(SYST_MOST, SYST_RUNNING);
	loop(chain, &rounds);
	return SYST_MOST - SYST_CVR;
}

static uint32_t loop_ticks(cb_call loop)
{
	return ticks_for(loop, TRIAL_ROUNDS + 1) - ticks_for(loop, 1);
}

/* SysTick's period for sampling, or 0 if the clock does not count single instructions. */
static uint32_t find_period(void)
{
	uint32_t instructions = TRIAL_ROUNDS * cb_arch_round_instructions;

	borrow_systick();

	uint32_t light = loop_ticks(cb_arch_light_loop);
	uint32_t heavy = loop_ticks(cb_arch_heavy_loop);
	uint32_t spread = loop_ticks(cb_arch_spread_loop);

	return_systick();
	if (light < 2 * instructions || heavy + 2 - light > 4 || spread + 2 - light > 4) {
		return 0;
	}
	return light * (HANDLER_INSTRUCTIONS + STRIDE_INSTRUCTIONS) / instructions;
}

static uint32_t period;

bool cb_arch_can_sample_stack(void)
{
	static bool asked;
	uint32_t cycles = DWT_CYCCNT;

	/* Silicon, and Renode, have a cycle counter that works. */
	if (!asked && DWT_CYCCNT == cycles) {
		unsigned int key = cb_port_lock_interrupts();

		period = find_period();
		cb_port_unlock_interrupts(key);
	}
	asked = true;
	return period != 0;
}

void cb_arch_start_sampling(void)
{
	static uint32_t vectors[SYSTICK_VECTOR + 1] __attribute__((aligned(128)));

	borrow_systick();
	kept.vtor = VTOR;
	kept.shpr3 = SHPR3;
	for (int i = 1; i < SYSTICK_VECTOR; i++) {
		vectors[i] = CB_REGISTER(kept.vtor + 4 * i);
	}
	vectors[SYSTICK_VECTOR] = (uintptr_t)take_sample;
	cb_sampled.lowest = UINT32_MAX;
	cb_sampled.samples_left = MOST_SAMPLES;
	VTOR = (uintptr_t)vectors;
	/* The highest priority, which a kernel's lock leaves open. */
	SHPR3 = kept.shpr3 & 0x00FFFFFF;
	run_systick(period - 1, SYST_RUNNING | SYST_TICKINT);
}

uintptr_t cb_arch_stop_sampling(void)
{
	run_systick(SYST_MOST, 0);
	SHPR3 = kept.shpr3;
	VTOR = kept.vtor;
	return_systick();
	return cb_sampled.lowest;
}

#endif
