/*
 * Times a short call many times between two reads of the counter, for a port whose counter is
 * coarse beside its core. Such a port defines CB_BATCHES as 1 and supplies these functions.
 */

#ifndef CIPHERBENCH_BATCH_H_
#define CIPHERBENCH_BATCH_H_

#include "cases.h"
#include "counter.h"
#include "verdict.h"

#ifndef CB_BATCHES
#define CB_BATCHES 0
#endif

/* Chooses the batch for a row of `size_bytes`. */
void cb_batch_choose(const struct cb_case *c, size_t size_bytes);

/* Halves it. Returns false if it is one call already. */
bool cb_batch_shrink(void);

/* How many calls each measurement of the latest row held. */
uint32_t cb_batch_count(void);

/* Makes the call, and the same call on copies of all that it reads and writes. */
int cb_batch_call(const struct cb_case *c, cb_call call, void *context, void *argument,
		  struct cb_cost *cost);

/* Whether the last call's copies all came out like the original. Asking clears it. */
enum cb_verdict cb_batch_verdict(void);

/* Releases the copies of a context. */
void cb_batch_release(const struct cb_offer *offer);

#endif
