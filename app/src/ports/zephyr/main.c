/* The engine on any Zephyr board: the console UART, the watchdog, and the best counter. */

#include <zephyr/cache.h>
#include <zephyr/drivers/uart.h>
#include <zephyr/drivers/watchdog.h>
#include <zephyr/fatal.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/reboot.h>
#include <zephyr/version.h>

#include "arch/arch.h"
#include "ports/chips/chip.h"

#define CONSOLE      DT_CHOSEN(zephyr_console)
#define BAUD         MAX(DT_PROP_OR(CONSOLE, current_speed, 115200), 1200)
#define SLOW_CORE_HZ 16000000

static const struct device *const uart = DEVICE_DT_GET(CONSOLE);
static struct cb_platform platform;

void cb_port_put(char c)
{
	uart_poll_out(uart, c);
}

void cb_port_flush(void)
{
	/* The polling API cannot say when the line is idle. Two characters may be on their way. */
	k_busy_wait(2 * 10 * USEC_PER_SEC / BAUD);
}

int cb_port_get(void)
{
	unsigned char byte;

	if (uart_poll_in(uart, &byte) == 0) {
		return byte;
	}
	/* Some UARTs receive nothing more until an overrun is cleared. */
	(void)uart_err_check(uart);
	return -1;
}

unsigned int cb_port_lock_interrupts(void)
{
	return irq_lock();
}

void cb_port_unlock_interrupts(unsigned int key)
{
	irq_unlock(key);
}

#if defined(CONFIG_CIPHERBENCH_WATCHDOG)

static const struct device *const watchdog = DEVICE_DT_GET(DT_ALIAS(watchdog0));
static int watchdog_channel = -1;

static void start_watchdog(uint32_t core_hz)
{
	const struct wdt_timeout_cfg timeout = {
		.window.max =
			CB_DEADLINE_CYCLES * MSEC_PER_SEC / (core_hz ? core_hz : SLOW_CORE_HZ),
		.flags = WDT_FLAG_RESET_SOC,
	};

	/* One that cannot wait so long stays off, and the host's time-out stands in for it. */
	if (device_is_ready(watchdog)) {
		watchdog_channel = wdt_install_timeout(watchdog, &timeout);
	}
	/* It is fed whatever this returns: STM32's driver can fail after it has started it. */
	if (watchdog_channel >= 0 && wdt_setup(watchdog, WDT_OPT_PAUSE_HALTED_BY_DBG) != 0) {
		(void)wdt_setup(watchdog, 0);
	}
}

void cb_port_feed_watchdog(void)
{
	if (watchdog_channel >= 0) {
		(void)wdt_feed(watchdog, watchdog_channel);
	}
}

#else

static void start_watchdog(uint32_t core_hz)
{
	ARG_UNUSED(core_hz);
}

void cb_port_feed_watchdog(void)
{
}

#endif

void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *esf)
{
	ARG_UNUSED(reason);
	ARG_UNUSED(esf);
	cb_engine_faulted();
	sys_reboot(SYS_REBOOT_WARM);
}

/* 0 if neither CMSIS nor the devicetree says. */
static uint32_t core_hz(void)
{
#ifdef CONFIG_CPU_CORTEX_M
	extern uint32_t SystemCoreClock __weak;

	if (&SystemCoreClock != NULL) {
		return SystemCoreClock;
	}
#endif
	return DT_PROP_OR(DT_PATH(cpus, cpu_0), clock_frequency,
			  IS_ENABLED(CONFIG_SOC_SERIES_MPS2) ? sys_clock_hw_cycles_per_sec() : 0);
}

static void write_back(void *start, size_t size_bytes)
{
	(void)sys_cache_data_flush_range(start, size_bytes);
}

static void restart(void)
{
	sys_reboot(SYS_REBOOT_WARM);
}

static uint32_t read_kernel_counter(void)
{
	return k_cycle_get_32();
}

static void describe(uint32_t hz)
{
	platform = (struct cb_platform){
		.core = CONFIG_ARCH,
		.runtime = "zephyr",
		.runtime_version = KERNEL_VERSION_STRING,
		.build_id = CB_BUILD_ID,
		.stack_limit = (uint32_t *)k_current_get()->stack_info.start,
		.write_back = write_back,
		.restart = restart,
	};
	cb_arch_describe(&platform, hz);
#ifdef CB_CHIP
	cb_platform_add_counter(&platform, cb_chip_describe(&platform, hz));
#endif
	cb_platform_add_counter(&platform,
				(struct cb_counter){
					.name = "k_cycle_get_32",
					.hz = sys_clock_hw_cycles_per_sec(),
					.core_clock = (uint32_t)sys_clock_hw_cycles_per_sec() == hz,
					.needs_interrupts = true,
					.read_only = true,
					.read = read_kernel_counter,
				});
}

int main(void)
{
	describe(core_hz());
	start_watchdog(core_hz());
	cb_engine_start(&platform, true);
	while (true) {
		cb_engine_poll();
	}
	return 0;
}
