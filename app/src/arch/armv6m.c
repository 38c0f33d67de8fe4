/* Armv6-M and Armv8-M Baseline: no cycle counter, no FPU, and one interrupt mask. */

#include "cortex_m.h"

#ifdef CB_ARMV6_M

void cb_arch_describe(struct cb_platform *platform, uint32_t core_hz)
{
	(void)core_hz;
	cb_cortex_m_describe(platform);
}

uint32_t cb_arch_masks(void)
{
	uint32_t primask;

	__asm__ volatile("mrs %0, primask" : "=l"(primask));
	return primask;
}

void cb_arch_set_masks(uint32_t masks)
{
	__asm__ volatile("msr primask, %0" : : "l"(masks) : "memory");
}

int cb_arch_call(void *context, void *argument, cb_call call, struct cb_arch_findings *findings)
{
	return cb_cortex_m_call(context, argument, call, findings);
}

#endif
