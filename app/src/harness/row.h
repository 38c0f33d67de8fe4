/* A case at one size: what is asked for, and what came of it. */

#ifndef CIPHERBENCH_ROW_H_
#define CIPHERBENCH_ROW_H_

#include "answers.h"
#include "trial.h"

#define CB_MAX_SAMPLES 64

/* What verification and the earlier rows of a case have found. */
struct cb_findings {
	const struct cb_answers *answers;
	/* A setting that init() changed, and that was put back; or NULL. */
	const char *put_back;
	/* The counter of the mode was never made to carry. */
	bool carry_unchecked;
	/* The largest size at which two samples on different data took the same time. */
	uint32_t steady_bytes;
	/* The heap is measured, and no earlier case has left anything on it. */
	bool heap_is_known;
	/* The size at which the stack pointer was last sampled, and how deep it went. */
	uint32_t sampled_bytes;
	int32_t sampled_stack_bytes;
	/* The stack of prepare() and setkey(). */
	bool key_stack_is_known;
	int32_t key_stack_bytes;
	/* The peak in init() and the first key setup. */
	size_t heap_bytes;
	/* With CB_WRONG_ANSWER, the reason's code numbers the answer. A short one has its bytes. */
	const uint8_t *got;
	size_t got_bytes;
};

struct cb_figures {
	uint32_t sample_count;
	uint64_t ticks[CB_MAX_SAMPLES];
	uint64_t instructions[CB_MAX_SAMPLES];
	uint32_t calls;
	uint32_t model_flags;
	struct cb_cost empty;
	/* After a key setup: the least that the first message took, and the same message again. */
	uint64_t first_use_ticks[2];
	uint64_t first_use_instructions[2];
	uint32_t digest;
	/* Each is -1 if it cannot be measured. */
	int32_t stack_bytes;
	int32_t heap_bytes;
	/* The stack pointer was followed through the timed calls. */
	bool stack_exact;
};

struct cb_row {
	/* Set by the caller. */
	const struct cb_platform *platform;
	const struct cb_case *c;
	struct cb_shape shape;
	uint32_t size_bytes;
	uint32_t sample_count;
	/* The clock is deterministic, so fewer samples may do. */
	bool stop_early;

	enum cb_verdict verdict;
	struct cb_reason reason;
	struct cb_findings findings;
	struct cb_figures figures;
};

/* Times a row of a case that has been verified, and sets `verdict`. */
void cb_row_time(struct cb_row *row);

#endif
