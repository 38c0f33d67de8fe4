#define _GNU_SOURCE

#include "counters.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_S       1000000000ULL
#define CALIBRATION_NS 20000000ULL
/* The core's rate only turns cycles into MB/s. Rounded, it is the same from run to run. */
#define RATE_STEP_HZ 100000000ULL

static int cycles_file;

static uint64_t nanoseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* The harness takes differences of 32 bits, and would make a short call of a very long one. */
static uint32_t narrowed(uint64_t ticks)
{
	static uint64_t last_ticks;

	if (ticks > last_ticks + UINT32_MAX) {
		dprintf(STDERR_FILENO,
			"One call took more than 2^32 ticks, which is too long to time.\n");
		exit(EXIT_FAILURE);
	}
	last_ticks = ticks;
	return ticks;
}

/*
 * The kernel's CPU time leaves other processes out, but reading it is a system call of some
 * hundred nanoseconds. The monotonic clock is read just inside it, and the lesser step counts.
 */
static uint32_t read_cpu_time(void)
{
	static uint64_t total_ns, last_wall_ns, last_cpu_ns;
	uint64_t wall_step_ns = nanoseconds(CLOCK_MONOTONIC) - last_wall_ns;
	uint64_t cpu_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);

	total_ns += wall_step_ns < cpu_ns - last_cpu_ns ? wall_step_ns : cpu_ns - last_cpu_ns;
	last_cpu_ns = cpu_ns;

	uint32_t ticks = narrowed(total_ns);

	last_wall_ns = nanoseconds(CLOCK_MONOTONIC);
	return ticks;
}

/* A counter that the kernel has taken away reads nothing, and so stands still. */
static uint32_t read_cycles(void)
{
	static uint64_t cycles;
	uint64_t reading;

	if (read(cycles_file, &reading, sizeof(reading)) == sizeof(reading)) {
		cycles = reading;
	}
	return narrowed(cycles);
}

/* Returns the core's rate, or 0 if the kernel gives no count of its cycles. */
static uint64_t start_cycles(void)
{
	/* Pinned, it is never shared out in time slices. Without the kernel, it needs no rights. */
	struct perf_event_attr event = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(event),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.pinned = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	cycles_file = syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (cycles_file < 0) {
		return 0;
	}

	uint64_t start_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
	uint32_t start_cycles = read_cycles();
	uint64_t spent_ns;

	do {
		for (int i = 0; i < 1000000; i++) {
			__asm__ volatile("");
		}
		spent_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start_ns;
	} while (spent_ns < CALIBRATION_NS);

	uint64_t hz = (read_cycles() - start_cycles) * NS_PER_S / spent_ns;

	return (hz + RATE_STEP_HZ / 2) / RATE_STEP_HZ * RATE_STEP_HZ;
}

void desktop_counters(struct cb_platform *platform)
{
	uint64_t core_hz = start_cycles();

	if (core_hz != 0) {
		const struct cb_counter cycles = {
			.name = "perf core cycles",
			.hz = core_hz,
			.core_clock = true,
			.read_only = true,
			.read = read_cycles,
		};

		cb_platform_add_counter(platform, cycles);
	}

	const struct cb_counter cpu_time = {
		.name = "CPU time",
		.hz = NS_PER_S,
		.read_only = true,
		.read = read_cpu_time,
	};

	cb_platform_add_counter(platform, cpu_time);
}
