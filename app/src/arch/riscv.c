/* RISC-V in machine mode, 32 or 64 bits. */

#include "arch.h"

#ifdef CB_RISCV

#if __riscv_xlen == 64
#define LOAD  "ld"
#define STORE "sd"
#define WORD  "8"
#else
#define LOAD  "lw"
#define STORE "sw"
#define WORD  "4"
#endif

/* By their encodings, which an assembler takes with or without Zicsr in -march. */
#define CSR_READ(number, value) __asm__ volatile(".insn i 0x73, 2, %0, x0, " number : "=r"(value))
#define CSR_SET(number, bits)   __asm__ volatile(".insn i 0x73, 2, x0, %0, " number : : "r"(bits))
#define CSR_CLEAR(number, bits) __asm__ volatile(".insn i 0x73, 3, x0, %0, " number : : "r"(bits))
#define MSTATUS                 "0x300"
#define MCOUNTINHIBIT           "0x320"
/* 0xB00 and 0xF12, as signed numbers of 12 bits. */
#define MCYCLE  "-0x500"
#define MARCHID "-0xEE"

#define MSTATUS_MIE 8U
#define HAZARD3_ID  0x1B
#define SAVED_COUNT 12

static uint32_t read_mcycle(void)
{
	unsigned long cycles;

	CSR_READ(MCYCLE, cycles);
	return cycles;
}

/* Older cores trap on mcountinhibit, but their counter never stands still. */
static void arm_mcycle(void)
{
	uint32_t start = read_mcycle();

	if (read_mcycle() == start) {
		CSR_CLEAR(MCOUNTINHIBIT, 1);
	}
}

static const char *core_name(void)
{
	unsigned long id;

	CSR_READ(MARCHID, id);
	return id == HAZARD3_ID ? "hazard3" : __riscv_xlen == 64 ? "riscv64" : "riscv32";
}

void cb_arch_describe(struct cb_platform *platform, uint32_t core_hz)
{
	const struct cb_counter mcycle = {
		.name = "mcycle",
		.hz = core_hz,
		.core_clock = true,
		.arm = arm_mcycle,
		.read = read_mcycle,
	};

	platform->core = core_name();
#if defined(__ZEPHYR__) && !defined(CONFIG_CIPHERBENCH_MCYCLE)
	(void)mcycle;
#else
	cb_platform_add_counter(platform, mcycle);
#endif
}

uint32_t cb_arch_masks(void)
{
	unsigned long status;

	CSR_READ(MSTATUS, status);
	return status & MSTATUS_MIE;
}

void cb_arch_set_masks(uint32_t masks)
{
	CSR_CLEAR(MSTATUS, MSTATUS_MIE);
	CSR_SET(MSTATUS, masks);
}

#define EACH_SAVED(instruction, base)                                                              \
	".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" instruction " s\\n, \\n * " WORD "(" base \
	")\n.endr\n"

/*
 * Loads s0 to s11 from `saved`, calls, stores them back there, and restores our own. The word
 * after them gets the stack pointer.
 */
__attribute__((naked, noinline)) static int trampoline(void *context __attribute__((unused)),
						       void *argument __attribute__((unused)),
						       cb_call call __attribute__((unused)),
						       unsigned long *saved __attribute__((unused)))
{
	/* clang-format off */
	__asm__ volatile("addi sp, sp, -16 * " WORD "\n"
			 EACH_SAVED(STORE, "sp")
			 STORE " ra, 12 * " WORD "(sp)\n"
			 STORE " a3, 13 * " WORD "(sp)\n"
			 STORE " sp, 12 * " WORD "(a3)\n"
			 EACH_SAVED(LOAD, "a3")
			 "jalr a2\n"
			 LOAD " a3, 13 * " WORD "(sp)\n"
			 EACH_SAVED(STORE, "a3")
			 EACH_SAVED(LOAD, "sp")
			 LOAD " ra, 12 * " WORD "(sp)\n"
			 "addi sp, sp, 16 * " WORD "\n"
			 "ret");
	/* clang-format on */
}

int cb_arch_call(void *context, void *argument, cb_call call, struct cb_arch_findings *findings)
{
	/* The compiler cannot see what a naked function does, so it must not look. */
	__typeof__(trampoline) *volatile opaque = trampoline;
	unsigned long saved[SAVED_COUNT + 1];

	for (unsigned int s = 0; s < SAVED_COUNT; s++) {
		saved[s] = CB_ARCH_MARK(s);
	}

	int result = opaque(context, argument, call, saved);

	findings->stack_pointer = (uint32_t *)saved[SAVED_COUNT];
	for (unsigned int s = 0; s < SAVED_COUNT && findings->register_letter == 0; s++) {
		if (saved[s] != CB_ARCH_MARK(s)) {
			findings->register_letter = 's';
			findings->register_number = s;
		}
	}
	return result;
}

const uint32_t cb_arch_round_instructions = 18;

#define LOOP(name, body)                                                                           \
	int name(void *chain, void *rounds)                                                        \
	{                                                                                          \
		unsigned long left = *(uint32_t *)rounds;                                          \
                                                                                                   \
		__asm__ volatile("1:\n.rept 16\n" body "\n.endr\naddi %0, %0, -1\nbnez %0, 1b"     \
				 : "+r"(left), "+r"(chain)                                         \
				 :                                                                 \
				 : "memory");                                                      \
		return 0;                                                                          \
	}

LOOP(cb_arch_light_loop, "addi %1, %1, 1")
LOOP(cb_arch_heavy_loop, LOAD " %1, 0(%1)")
LOOP(cb_arch_spread_loop, "j 2f\n.space 12\n2:")

void cb_arch_displace(void)
{
	__asm__ volatile(
		".option push\n.option norvc\n.rept %0\nj 1f\n.space 12\n1:\n.endr\n.option pop"
		:
		: "i"(CB_ARCH_CACHE_BYTES / 16));
}

#endif
