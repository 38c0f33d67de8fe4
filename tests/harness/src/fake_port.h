/* A port whose UART is two strings, and whose counter does as it is told. */

#ifndef FAKE_PORT_H_
#define FAKE_PORT_H_

#include <setjmp.h>

#include "harness/port.h"

struct fake_port {
	char output[32768];
	size_t output_length;
	const char *input;
	uint32_t ticks;
	/* Added at each read of the counter. */
	uint32_t step;
	/* If not NULL, the next counter read after this text is output resets the "chip". */
	const char *reset_after;
	unsigned int resets_left;
	bool reset_is_fault;
	int locks;
	jmp_buf reset;
};

extern struct fake_port fake;

/* Powers up, with no boot suite. It has the shape of a ztest `before` function. */
void fake_power_up(void *unused);
void fake_boot(bool boot_suite);

/* Clears the output, and types a line. fake_send() adds the host's checksum. */
void fake_type(const char *line);
void fake_send(const char *command);

size_t fake_count(const char *text);

#define zassert_said(text)     zassert_true(fake_count(text) > 0, "%s", fake.output)
#define zassert_not_said(text) zassert_equal(fake_count(text), 0, "%s", fake.output)

#endif
