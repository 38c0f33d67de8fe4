/*
 * What depends on the instruction set. Every file here is compiled, and is empty unless the
 * compiler's target is its own. portable.c stands in where there is none, and makes no checks.
 */

#ifndef CIPHERBENCH_ARCH_H_
#define CIPHERBENCH_ARCH_H_

#include "harness/port.h"

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define CB_CORTEX_M
#if __ARM_ARCH_ISA_THUMB == 1
#define CB_ARMV6_M
#else
#define CB_ARMV7_M
#endif
#elif defined(__riscv) && !defined(__riscv_32e) && !defined(__linux__)
#define CB_RISCV
#else
#define CB_PORTABLE
#endif

#ifdef CB_PORTABLE
#define CB_ARCH_INSPECTS 0
#else
#define CB_ARCH_INSPECTS 1
#endif

/* Turns the FPU on if there is one, and adds the core's name, counter and settings. */
void cb_arch_describe(struct cb_platform *platform, uint32_t core_hz);

/* The interrupt masks and the privilege level, which a call must leave as it found them. */
uint32_t cb_arch_masks(void);
void cb_arch_set_masks(uint32_t masks);

struct cb_arch_findings {
	/* The stack pointer that the call started from. */
	uint32_t *stack_pointer;
	/* A callee-saved register that it changed: 'r' and 9 for r9. The letter is 0 if none. */
	char register_letter;
	uint8_t register_number;
};

/* Calls with a mark in each callee-saved register, and keeps our own values whatever it does. */
int cb_arch_call(void *context, void *argument, cb_call call, struct cb_arch_findings *findings);

#ifdef CB_ARMV7_M
/* Whether the stack pointer can be sampled every few instructions, with interrupts locked. */
bool cb_arch_can_sample_stack(void);
void cb_arch_start_sampling(void);
/* Returns its lowest value. */
uintptr_t cb_arch_stop_sampling(void);
#else
static inline bool cb_arch_can_sample_stack(void)
{
	return false;
}

static inline void cb_arch_start_sampling(void)
{
}

static inline uintptr_t cb_arch_stop_sampling(void)
{
	return UINTPTR_MAX;
}
#endif

/* What the files here put in the saved registers. */
#define CB_ARCH_MARK(index) (0xCB00A4U + (index))

static inline __attribute__((always_inline)) uint32_t *cb_arch_stack_pointer(void)
{
	uint32_t *pointer = NULL;

#if defined(CB_CORTEX_M)
	__asm__ volatile("mov %0, sp" : "=r"(pointer));
#elif defined(CB_RISCV)
	__asm__ volatile("mv %0, sp" : "=r"(pointer));
#endif
	return pointer;
}

/*
 * Three loops with the same number of instructions, which tell silicon from an emulator: of
 * additions, of slow instructions, and of jumps that are spread over much memory. `chain` points
 * to itself and three more words. `rounds` points to a uint32_t.
 */
int cb_arch_light_loop(void *chain, void *rounds);
int cb_arch_heavy_loop(void *chain, void *rounds);
int cb_arch_spread_loop(void *chain, void *rounds);
/* 0 where the loops are C, and the count is not known. */
extern const uint32_t cb_arch_round_instructions;

/* The flash caches that cb_arch_displace() empties are at most this large. */
#ifdef CB_PORTABLE
#define CB_ARCH_CACHE_BYTES 32
#else
#define CB_ARCH_CACHE_BYTES 2048
#endif

/*
 * Runs through that much code, and reads some of it. What a small cache then holds is of no use to
 * any call, wherever the code that ran before lies. An application's other work does the same.
 */
void cb_arch_displace(void);

/* On the bare runtime: the start-up file sets a stack, and calls the first or the second. */
__attribute__((noreturn)) void cb_bare_start(void);
__attribute__((noreturn)) void cb_bare_fault(void);
/* Resets the chip, as far as the core can. RAM is kept. */
__attribute__((noreturn)) void cb_arch_reset(void);

#endif
