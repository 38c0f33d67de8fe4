/* Calls a provider on fresh input, between guards, and keeps a digest of what it wrote. */

#ifndef CIPHERBENCH_TRIAL_H_
#define CIPHERBENCH_TRIAL_H_

#include "cases.h"
#include "counter.h"
#include "flips.h"
#include "guard.h"
#include "input.h"
#include "inspect.h"
#include "verdict.h"

struct cb_trial;

/* Takes the place of the numbered keys and messages, and of the usual way to call. */
struct cb_stand_in {
	void (*fill)(const struct cb_trial *trial, enum cb_input_kind kind, uint8_t *out,
		     size_t size_bytes);
	int (*call)(const struct cb_trial *trial, cb_call call, void *context, void *argument);
};

struct cb_trial {
	/* Set by the caller. */
	const struct cb_case *c;
	struct cb_shape shape;
	/* Moves the buffers off their alignment. */
	size_t offset_bytes;
	/* A message starts with two pieces of 128 bytes. */
	bool small_pieces;
	/* Calls are timed into these. Where one is NULL, they are inspected. */
	struct cb_cost *key_cost;
	struct cb_cost *message_cost;
	/* If not NULL, the stack is measured in the calls that the case names. */
	uint32_t *stack_limit;
	/* In those calls the stack pointer is sampled. That borrows the second clock. */
	bool samples_stack;
	/* The timing model passes over all that comes between two calls. */
	bool pauses_model;
	/* The heap is marked just before the next key under test is set. */
	bool marks_heap;
	const struct cb_forgery *forgery;
	const struct cb_stand_in *stand_in;

	/* The CRC-32 of every output and tag so far. */
	uint32_t digest;
	struct cb_inspection inspection;
	struct cb_reason reason;
	/* The last piece. In its output, the tag follows the text. */
	struct cb_message piece;

	/* Private. */
	bool keyed;
	const struct cb_offer *sealer;
	uint32_t iv[IV_BYTES / sizeof(uint32_t)];
};

/* Calls an offer's init(). `*changed` gets the name of a setting that had to be put back. */
enum cb_verdict cb_trial_init(struct cb_trial *trial, const struct cb_offer *offer,
			      const char **changed);

/* Sets key `number`, after releasing any earlier one. */
enum cb_verdict cb_trial_key(struct cb_trial *trial, uint32_t number);

/* Runs message `number` under that key. */
enum cb_verdict cb_trial_message(struct cb_trial *trial, uint32_t number, size_t size_bytes);

/* Runs the last message again, which must have been in one piece. It does not join the digest. */
enum cb_verdict cb_trial_again(struct cb_trial *trial);

void cb_trial_release(struct cb_trial *trial);

#endif
