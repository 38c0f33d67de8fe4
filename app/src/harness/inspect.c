#include "inspect.h"

#include "arch/arch.h"
#include "guard.h"
#include "machine.h"

#define PAINT 0xC5C5C5C5U
/* Room for the frame of cb_fill(). cb_arch_call() takes more than this before the call. */
#define OWN_WORDS 16

static void note_depth(const struct cb_arch_findings *findings, uintptr_t lowest,
		       struct cb_inspection *inspection)
{
	uintptr_t start = (uintptr_t)findings->stack_pointer;

	if (lowest < start && start - lowest > inspection->stack_bytes) {
		inspection->stack_bytes = start - lowest;
	}
}

CB_OPAQUE int cb_inspect(cb_call call, void *context, void *argument, bool interrupts,
			 uint32_t *stack_limit, struct cb_inspection *inspection)
{
	struct cb_arch_findings findings = {0};
	const volatile uint32_t *lowest = stack_limit;
	struct cb_visit visit;

	/* An exception's frame would count as the provider's stack. */
	cb_machine_enter(&visit, !interrupts);
	if (stack_limit != NULL) {
		cb_fill(stack_limit, PAINT,
			(cb_arch_stack_pointer() - OWN_WORDS - stack_limit) * sizeof(*stack_limit));
	}

	int result = cb_arch_call(context, argument, call, &findings);

	if (stack_limit != NULL) {
		while (lowest < findings.stack_pointer && *lowest == PAINT) {
			lowest++;
		}
		inspection->stack_full |= lowest == stack_limit;
		note_depth(&findings, (uintptr_t)lowest, inspection);
	}
	cb_machine_leave(&visit);
	if (findings.register_letter != 0) {
		inspection->register_letter[0] = findings.register_letter;
		inspection->register_number = findings.register_number;
	}
	return result;
}

int cb_inspect_by_sampling(cb_call call, void *context, void *argument,
			   struct cb_inspection *inspection)
{
	struct cb_arch_findings findings = {0};
	struct cb_visit visit;

	cb_machine_enter(&visit, true);
	cb_arch_start_sampling();

	int result = cb_arch_call(context, argument, call, &findings);

	note_depth(&findings, cb_arch_stop_sampling(), inspection);
	cb_machine_leave(&visit);
	return result;
}
