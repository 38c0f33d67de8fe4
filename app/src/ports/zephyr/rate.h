/* The core's rate, which turns cycles into seconds. */

#ifndef CIPHERBENCH_ZEPHYR_RATE_H_
#define CIPHERBENCH_ZEPHYR_RATE_H_

#include <zephyr/devicetree.h>

#include "harness/port.h"

#define CB_CONSOLE        DT_CHOSEN(zephyr_console)
#define CB_CONSOLE_IS_USB DT_NODE_HAS_COMPAT(CB_CONSOLE, zephyr_cdc_acm_uart)

struct cb_rate {
	/* 0 if nothing states it. */
	uint32_t hz;
	const char *source;
	/* By a second clock; 0 if there is none. */
	uint32_t measured_hz;
};

/* The rate as the build states it. */
struct cb_rate cb_stated_rate(void);

/* The rate that agrees with a second clock, given a counter of the core's cycles that ticks. */
struct cb_rate cb_checked_rate(const struct cb_counter *cycles);

#endif
