#include "probe.h"

#include "arch/arch.h"
#include "counter.h"

#define ROUNDS 500

static uint64_t ticks_for(cb_call loop, uint32_t rounds)
{
	void *chain[4] = {chain};
	struct cb_cost cost = {0};

	cb_measure(loop, chain, &rounds, false, &cost);
	return cost.ticks;
}

static uint64_t loop_ticks(cb_call loop)
{
	uint64_t fixed = ticks_for(loop, 1);
	uint64_t whole = ticks_for(loop, ROUNDS + 1);

	return whole > fixed ? whole - fixed : 0;
}

void cb_probe(struct cb_probe *probe)
{
	probe->instructions = ROUNDS * cb_arch_round_instructions;
	for (int i = 0; i < CB_PROBE_REPEATS; i++) {
		probe->light_ticks[i] = loop_ticks(cb_arch_light_loop);
		probe->heavy_ticks[i] = loop_ticks(cb_arch_heavy_loop);
		probe->spread_ticks[i] = loop_ticks(cb_arch_spread_loop);
	}
}
