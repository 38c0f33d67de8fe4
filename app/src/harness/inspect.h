/* Untimed calls that watch what a provider does to the registers and the stack. */

#ifndef CIPHERBENCH_INSPECT_H_
#define CIPHERBENCH_INSPECT_H_

#include "port.h"

struct cb_inspection {
	/* The most that any call has used. */
	size_t stack_bytes;
	bool stack_full;
	/* A callee-saved register that a call changed: "r" and 4 for r4. Empty if none. */
	char register_letter[2];
	uint8_t register_number;
};

/* `stack_limit` is the lowest address of the stack, or NULL to leave the stack alone. */
int cb_inspect(cb_call call, void *context, void *argument, bool interrupts, uint32_t *stack_limit,
	       struct cb_inspection *inspection);

/* Measures the stack by its pointer, where cb_arch_can_sample_stack() says so. */
int cb_inspect_by_sampling(cb_call call, void *context, void *argument,
			   struct cb_inspection *inspection);

#endif
