/* The desktop, and any instruction set with no file here. Registers and stack go unchecked. */

#include "arch.h"

#ifdef CB_PORTABLE

void cb_arch_describe(struct cb_platform *platform, uint32_t core_hz)
{
	(void)platform;
	(void)core_hz;
}

uint32_t cb_arch_masks(void)
{
	return 0;
}

void cb_arch_set_masks(uint32_t masks)
{
	(void)masks;
}

int cb_arch_call(void *context, void *argument, cb_call call, struct cb_arch_findings *findings)
{
	(void)findings;
	return call(context, argument);
}

const uint32_t cb_arch_round_instructions = 0;

/* Without a divide instruction the loops would differ in length, so they are made the same. */
#if defined(__riscv_div) || defined(__XTENSA__) || defined(__x86_64__) || defined(__aarch64__)
#define HEAVY_OPERATOR /
#else
#define HEAVY_OPERATOR ^
#endif

#define LOOP(name, operator)                                                                       \
	int name(void *chain, void *rounds)                                                        \
	{                                                                                          \
		uint32_t x = UINT32_MAX;                                                           \
		uint32_t one = chain != NULL;                                                      \
                                                                                                   \
		for (uint32_t i = *(uint32_t *)rounds * 16; i > 0; i--) {                          \
			__asm__ volatile("" : "+r"(x), "+r"(one));                                 \
			x = x operator one;                                                        \
		}                                                                                  \
		return x == 0;                                                                     \
	}

LOOP(cb_arch_light_loop, ^)
LOOP(cb_arch_heavy_loop, HEAVY_OPERATOR)
/* C cannot spread a loop out. */
LOOP(cb_arch_spread_loop, ^)

void cb_arch_displace(void)
{
}

#endif
