/* A Cortex-M's start, faults and reset, on the bare runtime. */

#include "arch.h"

#if defined(CB_CORTEX_M) && !defined(__ZEPHYR__)

#define AIRCR             CB_REGISTER(0xE000ED0C)
#define AIRCR_SYSRESETREQ 0x05FA0004U

extern uint32_t cb_stack_top[];

/* Hard-float code may use the FPU in any function, so it is on before the first. */
__attribute__((naked)) void cb_reset(void)
{
	__asm__ volatile(".syntax unified\n"
#ifdef __ARM_FP
			 "ldr r0, =0xE000ED88\n ldr r1, [r0]\n orr r1, #0xF00000\n str r1, [r0]\n"
			 "dsb\n isb\n"
#endif
			 "bl cb_bare_start\n .ltorg");
}

void cb_arch_reset(void)
{
	__asm__ volatile("dsb" ::: "memory");
	AIRCR = AIRCR_SYSRESETREQ;
	while (true) {
	}
}

/* The fault may be that the stack has run out. */
__attribute__((naked)) static void fault(void)
{
	__asm__ volatile("ldr r0, =cb_stack_top\n mov sp, r0\n bl cb_bare_fault\n .ltorg");
}

/* A CMSDK watchdog raises an NMI one period before it resets. */
static void await_watchdog(void)
{
	while (true) {
	}
}

__attribute__((section(".vectors"), used)) static const struct {
	uint32_t *stack_top;
	void (*handlers[15])(void);
} vectors = {cb_stack_top, {cb_reset, await_watchdog, [2 ... 14] = fault}};

#endif
