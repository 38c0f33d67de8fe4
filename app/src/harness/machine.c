#include "machine.h"

#include "arch/arch.h"

/* Between the reads of the two clocks, code in external flash may miss its cache. */
#define SLACK_CYCLES 1000
/* Two oscillators of a chip may each be a few percent off. */
#define OTHER_OSCILLATOR_PARTS 12
#define TRIAL_ROUNDS           4000

static const struct cb_platform *platform;
static const struct cb_counter *witnessed;
static uint32_t stated[CB_MOST_SETTINGS];
static uint32_t stated_period;
static struct cb_changes changes;

static uint32_t witness_period(void)
{
	return platform->witness.period != NULL ? platform->witness.period() : 0;
}

static uint64_t in_witness_ticks(uint32_t ticks)
{
	uint32_t hz = platform->witness.hz;

	return hz != 0 ? (uint64_t)ticks * hz / witnessed->hz : ticks;
}

static bool clocks_agree(const struct cb_visit *visit)
{
	uint32_t ticks = witnessed->read() - visit->ticks;
	uint32_t now = platform->witness.read();
	uint64_t period = visit->witness_period != 0 ? visit->witness_period : 1ULL << 32;
	uint64_t expected = in_witness_ticks(ticks);
	uint64_t slack = in_witness_ticks(SLACK_CYCLES) + 2 +
			 (platform->witness.hz != 0 ? expected / OTHER_OSCILLATOR_PARTS : 0);
	uint64_t apart = (expected + visit->witness_ticks + period - now % period) % period;

	/* A provider that sets the second clock up for itself leaves nothing to compare. */
	return witness_period() != visit->witness_period || apart <= slack ||
	       period - apart <= slack;
}

static bool differs(size_t index)
{
	const struct cb_setting *setting = &platform->settings[index];

	return (*setting->address & setting->mask) != stated[index];
}

/* Fewer wait states under a faster clock would crash, so after a fixed setting nothing is tried. */
static void put_settings_back(void)
{
	uint32_t changed = 0;

	for (size_t i = 0; i < platform->setting_count; i++) {
		const struct cb_setting *setting = &platform->settings[i];

		if (setting->kind != CB_BORROWED && differs(i)) {
			changed |= 1U << i;
			changes.setting = changes.lasting ? changes.setting : setting->name;
			changes.lasting |= setting->kind == CB_FIXED;
		}
	}
	for (size_t i = 0; changed >> i != 0 && !changes.lasting; i++) {
		const struct cb_setting *setting = &platform->settings[i];

		if ((changed >> i & 1) != 0) {
			*setting->address = (*setting->address & ~setting->mask) | stated[i];
			changes.lasting = differs(i);
		}
	}
}

void cb_machine_enter(struct cb_visit *visit, bool lock)
{
	visit->locked = lock;
	visit->key = lock ? cb_port_lock_interrupts() : 0;
	visit->masks = cb_arch_masks();
	if (lock && witnessed != NULL) {
		visit->witness_period = witness_period();
		visit->ticks = witnessed->read();
		visit->witness_ticks = platform->witness.read();
	}
}

void cb_machine_leave(const struct cb_visit *visit)
{
	if (visit->locked && witnessed != NULL && !clocks_agree(visit)) {
		changes.counter = true;
	}
	if (cb_arch_masks() != visit->masks) {
		cb_arch_set_masks(visit->masks);
		changes.setting = "the interrupt mask";
	}
	put_settings_back();
	if (visit->locked) {
		cb_port_unlock_interrupts(visit->key);
	}
}

struct cb_changes cb_machine_changes(void)
{
	struct cb_changes since = changes;

	changes = (struct cb_changes){0};
	return since;
}

bool cb_machine_needs_reset(void)
{
	for (size_t i = 0; i < platform->setting_count; i++) {
		if (differs(i)) {
			return true;
		}
	}
	/* A second clock that is ours alone must not stay stopped for the next provider. */
	return witnessed != NULL && platform->witness.arm != NULL &&
	       witness_period() != stated_period;
}

/* A second clock that stands still, or runs at another rate than it says, is no witness. */
static bool witness_is_sound(void)
{
	void *chain[4] = {chain};
	uint32_t rounds = TRIAL_ROUNDS;
	struct cb_visit visit;

	cb_machine_enter(&visit, true);
	cb_arch_light_loop(chain, &rounds);
	cb_machine_leave(&visit);
	return !cb_machine_changes().counter && platform->witness.read() != visit.witness_ticks;
}

void cb_machine_start(const struct cb_platform *new_platform, const struct cb_counter *counter)
{
	const struct cb_witness *witness = &new_platform->witness;

	platform = new_platform;
	if (counter != NULL && witness->arm != NULL) {
		witness->arm();
	}
	for (size_t i = 0; i < platform->setting_count; i++) {
		stated[i] = *platform->settings[i].address & platform->settings[i].mask;
	}
	stated_period = witness_period();
	witnessed = NULL;
	if (counter != NULL && witness->read != NULL &&
	    (witness->hz != 0 ? counter->hz != 0 : counter->core_clock)) {
		witnessed = counter;
		witnessed = witness_is_sound() ? counter : NULL;
	}
	changes = (struct cb_changes){0};
}

bool cb_machine_has_witness(void)
{
	return witnessed != NULL;
}
