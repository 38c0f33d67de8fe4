/*
 * Holds the machine as the header states it: caches, clocks, interrupt masks and the counter.
 * Every call into a provider is made between cb_machine_enter() and cb_machine_leave().
 */

#ifndef CIPHERBENCH_MACHINE_H_
#define CIPHERBENCH_MACHINE_H_

#include "port.h"

struct cb_visit {
	bool locked;
	unsigned int key;
	uint32_t masks;
	uint32_t ticks;
	uint32_t witness_ticks;
	uint32_t witness_period;
};

struct cb_changes {
	/* The name of a setting that was changed, or NULL. */
	const char *setting;
	/* It could not be put back. */
	bool lasting;
	/* The counter and the second clock disagree. */
	bool counter;
};

/* Notes the settings as they are now. `counter` is checked against the second clock unless NULL. */
void cb_machine_start(const struct cb_platform *platform, const struct cb_counter *counter);

/* Whether there is a second clock, and it agreed with the counter at the start. */
bool cb_machine_has_witness(void);

void cb_machine_enter(struct cb_visit *visit, bool lock);
/* Puts back what it can. */
void cb_machine_leave(const struct cb_visit *visit);

/* What the visits since the last asking have done. */
struct cb_changes cb_machine_changes(void);

/* Whether only a reset can bring the machine back to its start. */
bool cb_machine_needs_reset(void);

#endif
