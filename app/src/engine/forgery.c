#include "forgery.h"

#include <string.h>

/* Past the numbers of the answers and the samples. */
#define FIRST_NUMBER 0x200
/* One tag of 16 bytes in 17 has a zero before its last byte. */
#define SEARCHED_MESSAGES 48

static enum cb_verdict of_forged(struct cb_trial *trial, enum cb_verdict verdict)
{
	static const char *const parts[] = {"tag", "ciphertext", "header", "nonce"};
	const char *part = parts[trial->forgery->part];

	trial->forgery = NULL;
	if (verdict == CB_OK) {
		trial->reason.what = part;
		return CB_WRONG_FORGERY;
	}
	if (verdict == CB_ERROR_CALL || verdict == CB_SKIP_UNSUPPORTED) {
		trial->reason.code = 0;
		return CB_OK;
	}
	return verdict;
}

enum cb_verdict cb_forgery_try(struct cb_trial *trial, const struct cb_forgery *forgery)
{
	trial->forgery = forgery;
	return of_forged(trial, cb_trial_again(trial));
}

static enum cb_verdict try_each(struct cb_trial *trial, const struct cb_forgery *list, size_t count)
{
	enum cb_verdict verdict = CB_OK;

	for (size_t i = 0; i < count && verdict == CB_OK; i++) {
		if (list[i].part != CB_PART_HEADER || trial->shape.aad_bytes > 0) {
			verdict = cb_forgery_try(trial, &list[i]);
		}
	}
	return verdict;
}

static enum cb_verdict try_each_bit(struct cb_trial *trial)
{
	struct cb_forgery forgery = {.part = CB_PART_TAG};
	enum cb_verdict verdict = CB_OK;

	for (size_t bit = 0; bit < 8U * trial->shape.tag_bytes && verdict == CB_OK; bit++) {
		forgery.flips[bit / 8] = 1U << bit % 8;
		verdict = cb_forgery_try(trial, &forgery);
		forgery.flips[bit / 8] = 0;
	}
	return verdict;
}

/* Two bytes exchanged have the same sum. A tag of zeros may be taken for none. */
static enum cb_verdict try_from_true_tag(struct cb_trial *trial)
{
	const uint8_t *tag = trial->piece.tag;
	struct cb_forgery forgeries[2] = {{.part = CB_PART_TAG}, {.part = CB_PART_TAG}};

	forgeries[0].flips[0] = forgeries[0].flips[1] = tag[0] ^ tag[1] ?: 1;
	memcpy(forgeries[1].flips, tag, trial->shape.tag_bytes);
	return try_each(trial, forgeries, CB_COUNT(forgeries));
}

/* strncmp() stops at a zero. The search also shows that true messages still pass. */
static enum cb_verdict try_past_zero(struct cb_trial *trial)
{
	static const struct cb_forgery last_byte = {CB_PART_TAG, true, {1}};
	enum cb_verdict verdict = CB_OK;

	for (uint32_t i = 1; i <= SEARCHED_MESSAGES && verdict == CB_OK; i++) {
		verdict = cb_trial_message(trial, FIRST_NUMBER + i, trial->piece.size_bytes);
		if (verdict == CB_OK && memchr(trial->piece.tag, 0, trial->shape.tag_bytes - 1)) {
			return cb_forgery_try(trial, &last_byte);
		}
	}
	return verdict;
}

enum cb_verdict cb_forge_thoroughly(struct cb_trial *trial)
{
	static const struct cb_forgery forgeries[] = {
		/* Top bits, which cancel in a sum as in an XOR: of bytes, and of 16 to 64 bits. */
		{CB_PART_TAG, false, {[0] = 0x80, [1] = 0x80}},
		{CB_PART_TAG, false, {[1] = 0x80, [3] = 0x80}},
		{CB_PART_TAG, false, {[3] = 0x80, [7] = 0x80}},
		{CB_PART_TAG, false, {[7] = 0x80, [15] = 0x80, [3] = 0x80, [11] = 0x80}},
		{CB_PART_TAG, false, {[0 ... CB_MAX_TAG_BYTES - 1] = 0xFF}},
		{CB_PART_TEXT, false, {1}},
		{CB_PART_TEXT, true, {0x80}},
		{CB_PART_HEADER, false, {1}},
		{CB_PART_HEADER, true, {0x80}},
		{CB_PART_NONCE, false, {1}},
		{CB_PART_NONCE, true, {0x80}},
	};
	enum cb_verdict verdict =
		cb_trial_message(trial, FIRST_NUMBER, cb_case_short_bytes(trial->c));

	verdict = verdict ?: try_each_bit(trial);
	verdict = verdict ?: try_each(trial, forgeries, CB_COUNT(forgeries));
	verdict = verdict ?: try_from_true_tag(trial);
	return verdict ?: try_past_zero(trial);
}

enum cb_verdict cb_forge_row(struct cb_trial *trial, uint32_t number)
{
	static const struct cb_forgery forgeries[] = {
		{CB_PART_TAG, true, {0x80}},
		/* In a tag of up to 8 bytes this is one flip. In a longer one the two cancel. */
		{CB_PART_TAG, false, {[0] = 1, [8] = 1}},
		{CB_PART_TEXT, true, {1}},
	};

	if (trial->piece.first) {
		return try_each(trial, forgeries, CB_COUNT(forgeries));
	}
	/* A message in pieces has to be sealed again, so one forgery must do. */
	trial->forgery = &forgeries[0];
	return of_forged(trial, cb_trial_message(trial, number, trial->piece.total_bytes));
}
