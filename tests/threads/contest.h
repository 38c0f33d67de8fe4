/* Two users of an AES engine, of which one keeps pre-empting the other. */

#ifndef CONTEST_H_
#define CONTEST_H_

#include <stddef.h>
#include <stdint.h>

/* The interface of tune's example for AES-128 ECB. */
int tuned_set_key(const uint8_t *key);
int tuned_encrypt(const uint8_t *in, uint8_t *out, size_t size);

enum rival {
	NOBODY,
	INTERRUPT,
	THREAD,
};

/* Prints a line for each contest with this kind of rival. */
void contests(enum rival rival);
/* Prints whether the library still has every key size, in both directions. */
void check_library(void);
/* The runtime calls this every few thousand cycles, as each kind of rival that it has. */
void pre_empt(enum rival rival);

void report(const char *format, ...);

#endif
