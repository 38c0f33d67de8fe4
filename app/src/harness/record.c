#include "record.h"

#include <string.h>

#include "crc32.h"
#include "port.h"

/* Three quarters of a USB packet, which is what a debug probe's serial bridge can be sure of. */
#define BURST_BYTES 48

static uint32_t checksum;
static uint32_t burst_bytes;
static void (*pause_between_bursts)(void);

void cb_record_pace(void (*pause)(void))
{
	pause_between_bursts = pause;
}

bool cb_record_is_paced(void)
{
	return pause_between_bursts != NULL;
}

static void put_byte(char c)
{
	/* The host may answer the CR, and a pause would swallow the answer. */
	if (++burst_bytes >= BURST_BYTES && c != '\n') {
		burst_bytes = 0;
		/* On a slow line, a header outlasts the watchdog of a fast core. */
		cb_port_feed_watchdog();
		if (pause_between_bursts != NULL) {
			pause_between_bursts();
		}
	}
	cb_port_put(c);
}

static void put_span(const char *text, size_t length)
{
	checksum = cb_crc32(checksum, text, length);
	for (size_t i = 0; i < length; i++) {
		put_byte(text[i]);
	}
}

static void put(const char *text)
{
	put_span(text, strlen(text));
}

static void put_hex(uint32_t value, int digits)
{
	char text[8];

	for (int i = digits - 1; i >= 0; i--, value >>= 4) {
		text[i] = "0123456789abcdef"[value & 15];
	}
	put_span(text, digits);
}

static void put_decimal(uint64_t value)
{
	char text[20];
	size_t start = sizeof(text);

	/* Dividing 64 bits is slow, and seldom needed. */
	for (; value > UINT32_MAX; value /= 10) {
		text[--start] = '0' + value % 10;
	}

	uint32_t rest = value;

	do {
		text[--start] = '0' + rest % 10;
		rest /= 10;
	} while (rest > 0);
	put_span(text + start, sizeof(text) - start);
}

static void put_name(const char *name)
{
	put(" ");
	put(name);
	put("=");
}

void cb_record_open(uint32_t run, uint32_t number, const char *kind)
{
	checksum = 0;
	put("CB1 ");
	put_hex(run, 8);
	put(" ");
	put_decimal(number);
	put(" ");
	put(kind);
}

static void put_plain(const char *text)
{
	while (*text != '\0') {
		size_t length = 0;

		while (text[length] >= ' ' && text[length] <= '~' && text[length] != '"' &&
		       text[length] != '#') {
			length++;
		}
		put_span(text, length);
		text += length;
		if (*text != '\0') {
			put("?");
			text++;
		}
	}
}

void cb_record_text(const char *name, const char *text)
{
	const char *quote = *text == '\0' || strchr(text, ' ') != NULL ? "\"" : "";

	put_name(name);
	put(quote);
	put_plain(text);
	put(quote);
}

void cb_record_item(const char *name, size_t index, const char *word)
{
	if (index == 0) {
		put_name(name);
	} else {
		put(",");
	}
	put_plain(word);
}

void cb_record_number(const char *name, int64_t value)
{
	put_name(name);
	put(value < 0 ? "-" : "");
	put_decimal(value < 0 ? -value : value);
}

void cb_record_numbers(const char *name, const uint64_t *values, size_t count)
{
	put_name(name);
	for (size_t i = 0; i < count; i++) {
		put(i > 0 ? "," : "");
		put_decimal(values[i]);
	}
}

void cb_record_bytes(const char *name, const uint8_t *bytes, size_t count)
{
	put_name(name);
	for (size_t i = 0; i < count; i++) {
		put_hex(bytes[i], 2);
	}
}

void cb_record_word(const char *name, uint32_t word)
{
	put_name(name);
	put_hex(word, 8);
}

void cb_record_close(void)
{
	uint32_t whole = checksum;

	put(" #");
	put_hex(whole, 8);
	put("\r\n");
}

void cb_print_line(const char *text)
{
	put(text);
	put("\r\n");
}
