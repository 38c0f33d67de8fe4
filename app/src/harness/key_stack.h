/* No message is sent without a key, so each row says how much stack it takes to get one. */

#ifndef CIPHERBENCH_KEY_STACK_H_
#define CIPHERBENCH_KEY_STACK_H_

#include "trial.h"

/* Measures prepare() and setkey() with key `number`, as a row of key setup would. */
enum cb_verdict cb_key_stack(struct cb_trial *trial, uint32_t number, uint32_t *stack_limit,
			     int32_t *stack_bytes);

#endif
