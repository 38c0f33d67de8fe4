/* The cycle counter may stop while the core sleeps, so the idle thread must never run. */

#ifndef CIPHERBENCH_ZEPHYR_DRIVER_STAY_AWAKE_H_
#define CIPHERBENCH_ZEPHYR_DRIVER_STAY_AWAKE_H_

#include "device.h"

#if defined(SLEEPS)
static void stay_awake(void *a, void *b, void *c)
{
	ARG_UNUSED(a);
	ARG_UNUSED(b);
	ARG_UNUSED(c);
	while (true) {
	}
}

K_THREAD_DEFINE(cb_awake, 512, stay_awake, NULL, NULL, NULL, K_LOWEST_APPLICATION_THREAD_PRIO, 0,
		0);
#endif

#endif
