/*
 * The start of an RP2350's flash, and the only code that runs from there. It copies code and
 * constants to SRAM, where rp2350.ld has linked them, and goes on to the usual start-up code.
 */

	.section .boot, "ax"
	.globl cb_boot

#ifdef __riscv

#define IMAGE_TYPE 0x1101 /* an executable for RISC-V on the RP2350 */

	.option norvc

	.macro copy source, start, end
	la a0, \source
	la a1, \start
	la a2, \end
1:	lw a3, (a0)
	sw a3, (a1)
	addi a0, a0, 4
	addi a1, a1, 4
	bltu a1, a2, 1b
	.endm

/* The boot ROM enters at the lowest address. */
cb_boot:
	copy cb_code_source, cb_code_start, cb_code_end
	copy cb_tables_source, cb_tables_start, cb_tables_end
	fence.i
	tail cb_reset

#else

#define IMAGE_TYPE 0x1021 /* an executable for Arm on the RP2350, in the secure state */
#define VTOR       0xE000ED08

	.syntax unified

	.macro copy source, start, end
	ldr r0, =\source
	ldr r1, =\start
	ldr r2, =\end
1:	ldmia r0!, {r3}
	stmia r1!, {r3}
	cmp r1, r2
	blo 1b
	.endm

/* The boot ROM reads these two as the start of a vector table. */
	.word cb_stack_top, cb_boot

	.thumb_func
cb_boot:
	copy cb_code_source, cb_code_start, cb_code_end
	copy cb_tables_source, cb_tables_start, cb_tables_end
	ldr r0, =VTOR
	ldr r1, =cb_code_start
	str r1, [r0]
	dsb
	isb
	ldr pc, [r1, #4]
	.ltorg

#endif

/* The IMAGE_DEF block, without which the boot ROM starts nothing (data sheet, 5.9.5). */
	.balign 4
	.word 0xFFFFDED3
	.word IMAGE_TYPE << 16 | 0x0142
	.word 0x000001FF /* the last item, after one word */
	.word 0          /* the only block */
	.word 0xAB123579
