#include "row.h"

#include "arch/arch.h"
#include "batch.h"
#include "chatter.h"
#include "heap_use.h"
#include "key_stack.h"

/* Inputs are numbered: the basic answers first, then the warm-up, then the samples. */
#define WARM_UP      CB_BASIC_ANSWERS
#define FIRST_SAMPLE (WARM_UP + 1)

#define WARM_BYTES 64
/* A message this long runs a library's bulk path, and shows whether its time follows the data. */
#define TELLING_BYTES 256
/* Making and checking one this long is not worth modelling, for the few misses that it causes. */
#define LONG_BYTES 1024

/* A core whose calls are batched has a clock and predictors that need this long to settle. */
#define SETTLING_TICKS   200000
#define SETTLING_SAMPLES 16
#define SETTLING_BYTES   16384

static uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static enum cb_verdict check_request(struct cb_row *row)
{
	const struct cb_case *c = row->c;

	if (row->size_bytes % cb_case_width_bytes(c) != 0) {
		row->reason.code = cb_case_width_bytes(c);
		return CB_SKIP_WIDTH;
	}
	if (!cb_case_takes(c, row->shape, row->size_bytes)) {
		return CB_SKIP_SHAPE;
	}
	if (row->size_bytes > CB_PIECE_BYTES && !cb_case_streams(c)) {
		row->reason.code = CB_PIECE_BYTES;
		return CB_SKIP_STREAM;
	}
	return CB_OK;
}

/* Whether a measurement can be believed. */
static enum cb_verdict check_cost(struct cb_trial *trial, const struct cb_cost *cost)
{
	if (cost->printed) {
		return CB_ERROR_PRINTED;
	}
	if (cost->ran_backwards || (cost->model_flags & CB_MODEL_COUNTER_DISTURBED) != 0) {
		return CB_ERROR_DISTURBED;
	}
	if ((cost->model_flags & CB_MODEL_MEMORY_CHANGED) != 0) {
		trial->reason.what = "the flash's wait states or caches";
		return CB_ERROR_MACHINE;
	}
	return cost->ticks == 0 && cb_counter()->core_clock ? CB_ERROR_COUNTER : CB_OK;
}

/*
 * Shows a new key at work. Whatever the first message takes beyond the same message again is work
 * that key setup put off.
 */
static enum cb_verdict use_key(struct cb_trial *trial, uint32_t number, struct cb_figures *figures)
{
	struct cb_cost costs[2] = {0};

	trial->message_cost = &costs[0];

	enum cb_verdict verdict = cb_trial_run(trial, number, cb_case_short_bytes(trial->c));

	trial->message_cost = &costs[1];
	verdict = verdict ?: trial->c->algorithm->kind->again(trial);
	trial->message_cost = NULL;
	for (size_t i = 0; i < CB_COUNT(costs) && figures != NULL; i++) {
		verdict = verdict ?: check_cost(trial, &costs[i]);
		figures->first_use_ticks[i] = least(figures->first_use_ticks[i], costs[i].ticks);
		figures->first_use_instructions[i] =
			least(figures->first_use_instructions[i], costs[i].instructions);
	}
	return verdict;
}

/* Times what the case names. `figures` is NULL for a warm-up. */
static enum cb_verdict run_sample(struct cb_trial *trial, uint32_t number, size_t size_bytes,
				  struct cb_cost *cost, struct cb_figures *figures)
{
	bool setkey = trial->c->op->setkey;

	trial->key_cost = trial->message_cost = cost;
	if (figures != NULL) {
		cb_counter_tell_model(CB_MODEL_SAMPLE_BEGINS);
	}

	enum cb_verdict verdict =
		setkey ? cb_trial_key(trial, number) : cb_trial_run(trial, number, size_bytes);

	if (figures != NULL) {
		cb_counter_tell_model(CB_MODEL_SAMPLE_ENDS);
		verdict = verdict ?: check_cost(trial, cost);
	}
	if (setkey) {
		verdict = verdict ?: use_key(trial, number, figures);
	}
	trial->key_cost = trial->message_cost = NULL;
	return verdict;
}

static enum cb_verdict warm_up_batches(struct cb_trial *trial, size_t size_bytes)
{
	size_t warm_bytes = least(size_bytes, least(CB_PIECE_BYTES, SETTLING_BYTES));
	struct cb_cost cost = {0};
	enum cb_verdict verdict = CB_OK;

	cb_batch_choose(trial->c, size_bytes);
	for (int i = 0; i < SETTLING_SAMPLES && cost.ticks < SETTLING_TICKS && !verdict; i++) {
		/* A library may have only a few key slots. */
		do {
			verdict = run_sample(trial, WARM_UP, warm_bytes, &cost, NULL);
		} while (verdict == CB_ERROR_CALL && trial->c->op->setkey && cb_batch_shrink());
	}
	return verdict;
}

/* Fills the caches. A short message with the same tail runs the code that the long one will. */
static enum cb_verdict warm_up(struct cb_trial *trial, size_t size_bytes)
{
	size_t unit_bytes =
		cb_case_width_bytes(trial->c) > WARM_BYTES ? 2 * WARM_BYTES : WARM_BYTES;
	size_t warm_bytes = least(size_bytes, unit_bytes + size_bytes % unit_bytes);
	struct cb_cost cost = {0};

	return CB_BATCHES ? warm_up_batches(trial, size_bytes)
			  : run_sample(trial, WARM_UP, warm_bytes, &cost, NULL);
}

/* Two equal samples, on different inputs, have a median that a third could not move. */
static bool has_equal_pair(const struct cb_figures *figures)
{
	/* Without the model, which counts instructions, a call may start anywhere within a tick. */
	uint32_t slack = figures->instructions[0] == 0 ? 1 : 0;

	return figures->sample_count == 2 && figures->ticks[0] + slack >= figures->ticks[1] &&
	       figures->ticks[1] + slack >= figures->ticks[0] &&
	       figures->instructions[0] == figures->instructions[1];
}

static bool has_enough_samples(const struct cb_row *row)
{
	uint32_t steady_bytes = row->findings.steady_bytes;
	bool vouched_for = steady_bytes >= TELLING_BYTES && row->size_bytes > steady_bytes &&
			   (row->size_bytes <= CB_PIECE_BYTES || steady_bytes > CB_PIECE_BYTES);

	if (row->stop_early && row->figures.sample_count > 0 &&
	    (vouched_for || has_equal_pair(&row->figures))) {
		return true;
	}
	return row->figures.sample_count == row->sample_count;
}

static enum cb_verdict take_samples(struct cb_row *row, struct cb_trial *trial)
{
	struct cb_figures *figures = &row->figures;
	enum cb_verdict verdict;

	trial->pauses_model = row->size_bytes >= LONG_BYTES;
	figures->empty = cb_measure_empty();
	verdict = warm_up(trial, row->size_bytes);
	trial->digest = 0;
	while (verdict == CB_OK && !has_enough_samples(row)) {
		uint32_t i = figures->sample_count++;
		struct cb_cost cost = {0};

		verdict = run_sample(trial, FIRST_SAMPLE + i, row->size_bytes, &cost, figures);
		figures->ticks[i] = cost.ticks;
		figures->instructions[i] = cost.instructions;
		figures->calls = cost.calls;
		figures->model_flags |= cost.model_flags;

		int32_t followed_bytes = cost.stack_bytes - figures->empty.stack_bytes;

		if (figures->stack_exact && followed_bytes > figures->stack_bytes) {
			figures->stack_bytes = followed_bytes;
		}
	}
	figures->digest = trial->digest;
	if (has_equal_pair(figures) && row->size_bytes > row->findings.steady_bytes) {
		row->findings.steady_bytes = row->size_bytes;
	}
	return verdict == CB_OK && !cb_counter_ticks() ? CB_ERROR_COUNTER : verdict;
}

/*
 * Every row starts from the same state, whatever ran before it. A kernel's tick between two samples
 * would move the model's caches by chance, so there it has to wait.
 */
static enum cb_verdict take_samples_afresh(struct cb_row *row, struct cb_trial *trial)
{
	bool locks = cb_counter_model() != 0 && !cb_needs_interrupts(row->c->offer);
	unsigned int key = locks ? cb_port_lock_interrupts() : 0;

	cb_counter_arm();
	cb_restart_silence();
	cb_counter_tell_model(CB_MODEL_FOLLOW);

	enum cb_verdict verdict = take_samples(row, trial);

	cb_counter_tell_model(CB_MODEL_REST);
	if (locks) {
		cb_port_unlock_interrupts(key);
	}
	return verdict;
}

/* One untimed key and message at the row's own size, for the registers and the stack. */
static enum cb_verdict inspect(struct cb_row *row, struct cb_trial *trial)
{
	const struct cb_case *c = row->c;
	size_t size_bytes =
		c->op->setkey ? cb_case_short_bytes(c) : least(row->size_bytes, CB_PIECE_BYTES);

	trial->stack_limit = CB_ARCH_INSPECTS ? row->platform->stack_limit : NULL;

	enum cb_verdict verdict =
		cb_trial_key(trial, WARM_UP) ?: cb_trial_run(trial, WARM_UP, size_bytes);

	if (trial->stack_limit != NULL) {
		row->figures.stack_bytes = trial->inspection.stack_bytes;
		row->figures.stack_exact = cb_counter_model() != 0;
	}
	trial->stack_limit = NULL;
	return verdict;
}

/* Finds frames that nothing writes to. It is slow, so two blocks stand for a longer message. */
static enum cb_verdict sample_stack(struct cb_row *row, struct cb_trial *trial)
{
	struct cb_findings *findings = &row->findings;
	size_t unit_bytes = cb_case_short_bytes(row->c);
	size_t size_bytes =
		row->c->op->setkey
			? unit_bytes
			: least(row->size_bytes, 2 * unit_bytes + row->size_bytes % unit_bytes);
	enum cb_verdict verdict = CB_OK;

	if (findings->sampled_bytes != size_bytes) {
		trial->samples_stack = true;
		trial->inspection.stack_bytes = 0;
		verdict = cb_trial_key(trial, WARM_UP) ?: cb_trial_run(trial, WARM_UP, size_bytes);
		findings->sampled_bytes = size_bytes;
		findings->sampled_stack_bytes = trial->inspection.stack_bytes;
	}
	if (findings->sampled_stack_bytes > row->figures.stack_bytes) {
		row->figures.stack_bytes = findings->sampled_stack_bytes;
	}
	return verdict;
}

/* Whether the row is one of the boot suite's, with a digest other than the known one. */
static bool differs_from_boot_digest(const struct cb_row *row)
{
	const struct cb_case *c = row->c;
	const uint32_t *known = row->findings.answers->digests;
	struct cb_shape shape =
		cb_case_shape(c, (struct cb_shape){CB_DEFAULT_AAD_BYTES, CB_DEFAULT_TAG_BYTES, 0});

	if (row->figures.sample_count != CB_BOOT_SAMPLES ||
	    row->shape.aad_bytes != shape.aad_bytes || row->shape.tag_bytes != shape.tag_bytes ||
	    row->shape.nonce_bytes != shape.nonce_bytes) {
		return false;
	}
	if (c->op->setkey) {
		return cb_case_short_bytes(c) == 16 && row->figures.digest != known[CB_BOOT_SETKEY];
	}
	return row->size_bytes == CB_BOOT_BYTES && row->figures.digest != known[CB_BOOT_MESSAGE];
}

static enum cb_verdict run_row(struct cb_row *row, struct cb_trial *trial)
{
	size_t heap_bytes = cb_heap_mark();

	cb_port_flush();
	cb_counter_arm();

	enum cb_verdict verdict = inspect(row, trial);

	/* This comes first, because the model describes the last calls that it followed. */
	if (verdict == CB_OK && row->figures.stack_bytes >= 0 &&
	    !row->findings.key_stack_is_known) {
		verdict = cb_key_stack(trial, WARM_UP, row->platform->stack_limit,
				       &row->findings.key_stack_bytes);
		row->findings.key_stack_is_known = verdict == CB_OK;
	}
	verdict = verdict ?: take_samples_afresh(row, trial);
	heap_bytes += cb_heap_peak_bytes(row->findings.heap_bytes != 0);
	if (row->findings.heap_is_known) {
		row->figures.heap_bytes = heap_bytes > row->findings.heap_bytes
						  ? heap_bytes
						  : row->findings.heap_bytes;
	}
	if (verdict == CB_OK && row->c->partner != NULL) {
		verdict = row->c->algorithm->kind->forge(trial, CB_FORGE_ROW, WARM_UP);
	}
	if (verdict == CB_OK && !cb_needs_interrupts(row->c->offer) && cb_counter_model() == 0 &&
	    cb_arch_can_sample_stack()) {
		verdict = sample_stack(row, trial);
	}
	return verdict == CB_OK && differs_from_boot_digest(row) ? CB_WRONG_TIMED : verdict;
}

void cb_row_time(struct cb_row *row)
{
	struct cb_trial trial = {.c = row->c, .shape = row->shape, .marks_heap = true};
	struct cb_figures *figures = &row->figures;

	row->reason = (struct cb_reason){0};
	row->verdict = check_request(row);
	if (row->verdict != CB_OK) {
		return;
	}
	cb_fill(figures, 0, sizeof(*figures));
	figures->stack_bytes = figures->heap_bytes = -1;
	figures->first_use_ticks[0] = figures->first_use_ticks[1] = UINT64_MAX;
	figures->first_use_instructions[0] = figures->first_use_instructions[1] = UINT64_MAX;
	row->verdict = run_row(row, &trial);
	row->reason = trial.reason;
	if (row->c->op->setkey && row->verdict == CB_OK) {
		row->reason.code = cb_case_short_bytes(row->c);
	}
	cb_trial_release(&trial);
}
