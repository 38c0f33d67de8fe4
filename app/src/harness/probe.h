/*
 * Times three loops with the same number of instructions, which silicon cannot run in the same
 * time. An emulator that counts instructions does, and one that follows the host's clock cannot
 * repeat itself. The host draws the conclusion.
 */

#ifndef CIPHERBENCH_PROBE_H_
#define CIPHERBENCH_PROBE_H_

#include <stdbool.h>
#include <stdint.h>

#define CB_PROBE_REPEATS 5

struct cb_probe {
	/* In each loop; 0 where the loops are C, and the count is not known. */
	uint32_t instructions;
	uint64_t light_ticks[CB_PROBE_REPEATS];
	uint64_t heavy_ticks[CB_PROBE_REPEATS];
	uint64_t spread_ticks[CB_PROBE_REPEATS];
};

void cb_probe(struct cb_probe *probe);

#endif
