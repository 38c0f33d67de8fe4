/* What every Cortex-M has. The assembly is Armv6-M's, which they all run. */

#include "cortex_m.h"

#ifdef CB_CORTEX_M

#define NVIC_ISER CB_REGISTER(0xE000E100)

#define CCR_UNALIGN_TRP (1U << 3)

#define FIRST_SAVED 4
#define SAVED_COUNT 8

/* By GCC's names. */
static const char *core_name(void)
{
	static const struct {
		uint16_t part;
		const char *name;
	} cores[] = {
		{0xC20, "cortex-m0"},  {0xC60, "cortex-m0plus"}, {0xC21, "cortex-m1"},
		{0xC23, "cortex-m3"},  {0xC24, "cortex-m4"},     {0xC27, "cortex-m7"},
		{0xD20, "cortex-m23"}, {0xD21, "cortex-m33"},    {0xD22, "cortex-m55"},
		{0xD23, "cortex-m85"}, {0xD24, "cortex-m52"},
	};
	uint32_t part = CORTEX_M_PART;

	for (size_t i = 0; i < CB_COUNT(cores); i++) {
		if (cores[i].part == part) {
			return cores[i].name;
		}
	}
	return "cortex-m";
}

static void arm_systick(void)
{
	SYST_RVR = SYST_MOST;
	SYST_CVR = 0;
	SYST_CSR = SYST_RUNNING;
}

static uint32_t read_systick(void)
{
	return SYST_RVR - SYST_CVR;
}

static uint32_t systick_period(void)
{
	return SYST_RVR + 1;
}

/* A provider may stop it for purposes of its own. A period of 1 agrees with any count. */
static uint32_t own_systick_period(void)
{
	return (SYST_CSR & SYST_RUNNING) == SYST_RUNNING ? systick_period() : 1;
}

void cb_cortex_m_describe(struct cb_platform *platform)
{
	/* If a kernel keeps its time by SysTick, it is only read. */
	bool taken = (SYST_CSR & SYST_ENABLE) != 0;

	platform->core = core_name();
	platform->witness = (struct cb_witness){
		.arm = taken ? NULL : arm_systick,
		.read = read_systick,
		.period = taken ? systick_period : own_systick_period,
	};
	cb_platform_watch(platform, "the trap for unaligned accesses", &SCB_CCR, CCR_UNALIGN_TRP,
			  CB_RESTORABLE);
	cb_platform_watch(platform, "interrupts", &NVIC_ISER, UINT32_MAX, CB_BORROWED);
	if (!taken) {
		/* Counting alone disturbs nobody, and Renode starts that at any interrupt. */
		cb_platform_watch(platform, "SysTick", &SYST_CSR, SYST_TICKINT, CB_BORROWED);
	}
}

/*
 * Loads r4 to r11 from `saved`, calls, stores them back there, and restores our own. The word
 * after them gets the stack pointer.
 */
__attribute__((naked, noinline)) static int trampoline(void *context __attribute__((unused)),
						       void *argument __attribute__((unused)),
						       cb_call call __attribute__((unused)),
						       uint32_t *saved __attribute__((unused)))
{
	__asm__ volatile(".syntax unified\n"
			 "push {r4-r7, lr}\n"
			 "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n"
			 "push {r3-r7}\n"
			 "mov r4, sp\n str r4, [r3, #32]\n"
			 "adds r3, #16\n ldm r3!, {r4-r7}\n"
			 "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
			 "subs r3, #32\n ldm r3!, {r4-r7}\n"
			 "blx r2\n"
			 "pop {r3}\n"
			 "stm r3!, {r4-r7}\n"
			 "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n"
			 "stm r3!, {r4-r7}\n"
			 "pop {r4-r7}\n"
			 "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
			 "pop {r4-r7, pc}");
}

int cb_cortex_m_call(void *context, void *argument, cb_call call, struct cb_arch_findings *findings)
{
	/* The compiler cannot see what a naked function does, so it must not look. */
	__typeof__(trampoline) *volatile opaque = trampoline;
	uint32_t saved[SAVED_COUNT + 1];

	for (unsigned int i = 0; i < SAVED_COUNT; i++) {
		saved[i] = CB_ARCH_MARK(i);
	}

	int result = opaque(context, argument, call, saved);

	findings->stack_pointer = (uint32_t *)saved[SAVED_COUNT];
	for (unsigned int i = SAVED_COUNT; i-- > 0;) {
		if (saved[i] != CB_ARCH_MARK(i)) {
			findings->register_letter = 'r';
			findings->register_number = FIRST_SAVED + i;
		}
	}
	return result;
}

const uint32_t cb_arch_round_instructions = 18;

#define LOOP(count, body) ".syntax unified\n1:\n.rept " #count "\n" body "\n.endr\n"
#define NEXT_ROUND        "subs %0, #1\nbne 1b"

int cb_arch_light_loop(void *chain, void *rounds)
{
	uint32_t left = *(uint32_t *)rounds;

	__asm__ volatile(LOOP(16, "adds %1, #1") NEXT_ROUND : "+l"(left), "+l"(chain) : : "cc");
	return 0;
}

int cb_arch_heavy_loop(void *chain, void *rounds)
{
	uint32_t left = *(uint32_t *)rounds;
	register void *link __asm__("r0") = chain;

	__asm__ volatile(LOOP(16, "ldm r0, {r0-r3}") NEXT_ROUND
			 : "+l"(left), "+l"(link)
			 :
			 : "r1", "r2", "r3", "cc", "memory");
	return 0;
}

void cb_arch_displace(void)
{
	uint32_t line, word;

	/* One jump in each line of 16 bytes, and a read of as many lines as a data cache has. */
	__asm__ volatile(".syntax unified\nmov %0, pc\nlsrs %0, #2\nlsls %0, #2\n"
			 ".rept 8\nldr %1, [%0]\nadds %0, #16\n.endr\n"
			 ".rept %c2\nb.n 1f\n.space 14\n1:\n.endr"
			 : "=&l"(line), "=&l"(word)
			 : "i"(CB_ARCH_CACHE_BYTES / 16)
			 : "cc");
}

int cb_arch_spread_loop(void *chain, void *rounds)
{
	uint32_t left = *(uint32_t *)rounds;

	(void)chain;
	__asm__ volatile(LOOP(16, "b.n 2f\n.space 12\n2:") NEXT_ROUND : "+l"(left) : : "cc");
	return 0;
}

#endif
