/* Writes docs/internals/protocol.md: CB1 <run> <number> <kind> name=value ... #<CRC-32> */

#ifndef CIPHERBENCH_RECORD_H_
#define CIPHERBENCH_RECORD_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The number of a line that is only part of the dialogue, and no part of the results. */
#define CB_CHATTER 0

/* From now on `pause` is called between short bursts of output. NULL ends that. */
void cb_record_pace(void (*pause)(void));
bool cb_record_is_paced(void);

void cb_record_open(uint32_t run, uint32_t number, const char *kind);
void cb_record_text(const char *name, const char *text);
/* Item `index` of a list of words. */
void cb_record_item(const char *name, size_t index, const char *word);
void cb_record_number(const char *name, int64_t value);
void cb_record_numbers(const char *name, const uint64_t *values, size_t count);
void cb_record_bytes(const char *name, const uint8_t *bytes, size_t count);
void cb_record_word(const char *name, uint32_t word);
void cb_record_close(void);

/* A line for people, with no checksum. */
void cb_print_line(const char *text);

#endif
