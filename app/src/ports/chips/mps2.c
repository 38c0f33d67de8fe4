/* QEMU's DWT is dead, so the MPS2 falls back on a CMSDK timer, which runs from the core's clock. */

#include "chip.h"

#define TIMER_CTRL   CB_REGISTER(0x40000000)
#define TIMER_VALUE  CB_REGISTER(0x40000004)
#define TIMER_RELOAD CB_REGISTER(0x40000008)
#define UART0_DATA   CB_REGISTER(0x40004000)

/* Starting afresh puts the ticks in the same phase with the instructions on every run. */
static void arm_timer(void)
{
	TIMER_CTRL = 0;
	TIMER_RELOAD = UINT32_MAX;
	TIMER_VALUE = UINT32_MAX;
	TIMER_CTRL = 1;
}

static uint32_t read_timer(void)
{
	return ~TIMER_VALUE;
}

struct cb_counter cb_chip_describe(struct cb_platform *platform, uint32_t core_hz)
{
	/* QEMU stops watching for input while the receiver is off, until this register is read. */
	(void)UART0_DATA;
	platform->memory = "code in SRAM, no wait states";
	/* There is nothing to set. */
	platform->chip_is_watched = true;
	return (struct cb_counter){
		.name = "cmsdk-timer",
		.hz = core_hz,
		.core_clock = true,
		.arm = arm_timer,
		.read = read_timer,
	};
}
