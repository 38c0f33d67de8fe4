#include "rate.h"

#include <zephyr/kernel.h>

/* Then the kernel's time is the core's own clock, and no second one. */
#if defined(CONFIG_CORTEX_M_SYSTICK) || defined(CONFIG_XTENSA_TIMER)
#define KERNEL_COUNTS_CYCLES 1
#else
#define KERNEL_COUNTS_CYCLES 0
#endif

#define WINDOWS_A_SECOND 100
#define MOST_POLLS       4000000
#define AGREEING_PERCENT 10
#define RATE_STEP_HZ     100000

/* The first half of a burst fills the UART's buffer, and the second is timed. */
#define BURST_BYTES 128
#define BITS_A_BYTE 10

/* CMSIS's, which some SoCs leave at its value after reset. */
extern uint32_t SystemCoreClock __weak;

/* Best first. Returns how many there are. */
static size_t list_stated(struct cb_rate *rates)
{
	const struct cb_rate all[] = {
		{KERNEL_COUNTS_CYCLES ? sys_clock_hw_cycles_per_sec() : 0, "the kernel's timer", 0},
		{DT_PROP_OR(DT_PATH(cpus, cpu_0), clock_frequency, 0), "the devicetree", 0},
		{&SystemCoreClock != NULL ? SystemCoreClock : 0, "SystemCoreClock", 0},
	};
	size_t count = 0;

	for (size_t i = 0; i < CB_COUNT(all); i++) {
		if (all[i].hz != 0) {
			rates[count++] = all[i];
		}
	}
	return count;
}

struct cb_rate cb_stated_rate(void)
{
	struct cb_rate rates[3] = {0};

	list_stated(rates);
	return rates[0];
}

/* Returns false if the kernel's timer does not get so far. */
static bool await_kernel(uint32_t start, uint32_t ticks, uint32_t *now)
{
	for (int i = 0; i < MOST_POLLS; i++) {
		*now = k_cycle_get_32();
		if (*now - start >= ticks) {
			return true;
		}
	}
	return false;
}

static uint32_t by_kernel_timer(const struct cb_counter *cycles)
{
	uint32_t kernel_hz = sys_clock_hw_cycles_per_sec();
	uint32_t begin, end;

	if (!await_kernel(k_cycle_get_32(), 1, &begin)) {
		return 0;
	}

	uint32_t start = cycles->read();

	if (!await_kernel(begin, MAX(kernel_hz / WINDOWS_A_SECOND, 1), &end)) {
		return 0;
	}
	return (uint64_t)(cycles->read() - start) * kernel_hz / (end - begin);
}

/* The baud rate must be true, or the host could not read the result. */
static uint32_t by_baud_rate(const struct cb_counter *cycles)
{
	uint32_t baud = CB_CONSOLE_IS_USB ? 0 : DT_PROP_OR(CB_CONSOLE, current_speed, 0);
	uint32_t start = 0;

	for (int i = 0; i < 2 * BURST_BYTES && baud != 0; i++) {
		start = i == BURST_BYTES ? cycles->read() : start;
		cb_port_put('\r');
	}
	return (uint64_t)(cycles->read() - start) * baud / (BITS_A_BYTE * BURST_BYTES);
}

struct cb_rate cb_checked_rate(const struct cb_counter *cycles)
{
	uint32_t measured_hz =
		KERNEL_COUNTS_CYCLES ? by_baud_rate(cycles) : by_kernel_timer(cycles);
	uint32_t slack_hz = measured_hz / 100 * AGREEING_PERCENT;
	struct cb_rate rates[3] = {0};
	size_t count = list_stated(rates);

	for (size_t i = 0; i < count; i++) {
		rates[i].measured_hz = measured_hz;
		if (IN_RANGE(rates[i].hz, measured_hz - slack_hz, measured_hz + slack_hz)) {
			return rates[i];
		}
	}
	/* A timer is a better witness than a constant. A UART's driver may add time of its own. */
	if (!KERNEL_COUNTS_CYCLES && measured_hz >= RATE_STEP_HZ) {
		uint32_t hz = (measured_hz + RATE_STEP_HZ / 2) / RATE_STEP_HZ * RATE_STEP_HZ;

		return (struct cb_rate){hz, "a measurement against the kernel's timer",
					measured_hz};
	}
	return rates[0];
}
