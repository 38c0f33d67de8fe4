#include "fake_port.h"

#include <stdio.h>
#include <string.h>

#include <zephyr/ztest.h>

#include "harness/crc32.h"
#include "harness/task.h"

struct fake_port fake;

void cb_port_put(char c)
{
	zassert_equal(fake.locks, 0, "output while a sample is timed");
	zassert_true(fake.output_length < sizeof(fake.output) - 1);
	fake.output[fake.output_length++] = c;
	fake.output[fake.output_length] = '\0';
}

void cb_port_flush(void)
{
}

int cb_port_get(void)
{
	return *fake.input != '\0' ? (uint8_t)*fake.input++ : -1;
}

unsigned int cb_port_lock_interrupts(void)
{
	return fake.locks++;
}

void cb_port_unlock_interrupts(unsigned int key)
{
	fake.locks = key;
}

void cb_port_feed_watchdog(void)
{
}

static uint32_t read_dead(void)
{
	return 0x1234;
}

static uint32_t read_counter(void)
{
	if (fake.resets_left > 0 && fake.locks > 0 && fake_count(fake.reset_after) > 0) {
		fake.resets_left--;
		fake.locks = 0;
		if (fake.reset_is_fault) {
			cb_harness_faulted();
		}
		longjmp(fake.reset, 1);
	}
	return fake.ticks += fake.step;
}

static const uint8_t build_id[20] = {1, 2, 3, 4};
static const struct cb_platform platform = {
	.core = "fake",
	.runtime = "test",
	.runtime_version = "",
	.memory = "a \"quoted\"\n#note",
	.build_id = build_id,
	.counters = {{.name = "dead", .core_clock = true, .read = read_dead},
		     {.name = "live", .core_clock = true, .read = read_counter}},
	.counter_count = 2,
};

void fake_boot(bool boot_suite)
{
	cb_harness_start(&platform, boot_suite);
}

void fake_power_up(void *unused)
{
	ARG_UNUSED(unused);
	memset(&fake, 0, sizeof(fake));
	memset(&cb_task, 0x5A, sizeof(cb_task));
	fake.input = "";
	fake.step = 7;
	fake_boot(false);
}

void fake_type(const char *line)
{
	fake.output_length = 0;
	fake.output[0] = '\0';
	fake.input = line;
	if (setjmp(fake.reset) != 0) {
		fake_boot(true);
	}
	while (*fake.input != '\0') {
		cb_harness_poll();
	}
}

void fake_send(const char *command)
{
	static char line[80];

	snprintf(line, sizeof(line), "%s#%04x\n", command,
		 (unsigned int)cb_crc32(0, command, strlen(command)) & 0xFFFF);
	fake_type(line);
}

size_t fake_count(const char *text)
{
	size_t count = 0;

	for (const char *at = fake.output; (at = strstr(at, text)) != NULL; at++) {
		count++;
	}
	return count;
}
