/* A RISC-V core's start, traps and reset, on the bare runtime. */

#include "arch.h"

#if defined(CB_RISCV) && !defined(__ZEPHYR__)

/* The instruction set has no reset, so each board has its own. */
__attribute__((noreturn)) void cb_board_reset(void);

/* The first code in the image. A trap may be that the stack has run out, so it gets a new one. */
__attribute__((naked, section(".vectors"), used)) void cb_reset(void)
{
	__asm__ volatile(".option push\n .option norelax\n"
			 "la sp, cb_stack_top\n"
			 "la t0, 1f\n"
			 ".insn i 0x73, 1, x0, t0, 0x305\n" /* csrw mtvec, t0 */
			 "tail cb_bare_start\n"
			 ".option pop\n"
			 ".balign 4\n"
			 "1: la sp, cb_stack_top\n"
			 "tail cb_bare_fault");
}

void cb_arch_reset(void)
{
	cb_board_reset();
}

#endif
