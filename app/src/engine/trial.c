#include "trial.h"

#include <string.h>

#include "batch.h"
#include "chatter.h"
#include "crc32.h"
#include "heap_use.h"
#include "machine.h"

#define PIECE_BYTES       CONFIG_CIPHERBENCH_PIECE_BYTES
#define SMALL_PIECE_BYTES 128

/* Room for a misalignment, a tag and a canary. */
#define AFTER_BYTES  (2 * CB_ALIGNMENT_BYTES)
#define PACKET_BYTES (BEFORE_BYTES + PIECE_BYTES + AFTER_BYTES)

/* A library.cmake may ask for more room in the images that hold its library. */
#ifndef CB_EXTRA_CONTEXT_BYTES
#define CB_EXTRA_CONTEXT_BYTES 0
#endif

_Static_assert(PIECE_BYTES >= 256 && PIECE_BYTES % 128 == 0, "A piece is 256 + 128 n bytes");

/* A canary lies just before the key, the header and the contexts, and just after each. */
static struct {
	uint8_t before_key[CB_ALIGNMENT_BYTES] ALIGNED;
	uint8_t key[ALIGNED_BYTES(CB_MAX_KEY_BYTES + 2 * CANARY_BYTES)];
	uint8_t aad[ALIGNED_BYTES(CB_MAX_AAD_BYTES + CANARY_BYTES)];
	uint8_t in[PACKET_BYTES];
	uint8_t out[PACKET_BYTES];
	uint8_t before_contexts[CB_ALIGNMENT_BYTES];
	/* The context under test, its canary, and the sealer's context. */
	uint8_t contexts[CONFIG_CIPHERBENCH_CONTEXT_BYTES + CB_EXTRA_CONTEXT_BYTES];
} memory;

static struct cb_key key;
static struct cb_key sealer_key;
/* The provider may only read the key, so these are as it was given. */
static size_t key_bytes;
static uint32_t key_print;

static size_t sealer_offset(const struct cb_trial *trial)
{
	return ALIGNED_BYTES(trial->c->offer->context_bytes + CANARY_BYTES);
}

static uint32_t print_of_key(void)
{
	return cb_fingerprint(memory.key, key_bytes) + cb_fingerprint(&key, sizeof(key));
}

/* A stand-in does this between its inputs. */
static void keep_alive(const struct cb_trial *trial)
{
	if (trial->stand_in == NULL) {
		cb_keep_alive();
	}
}

static enum cb_verdict because(struct cb_trial *trial, enum cb_verdict verdict, const char *what)
{
	trial->reason.what = what;
	return verdict;
}

static enum cb_verdict of_result(struct cb_trial *trial, int result)
{
	trial->reason = (struct cb_reason){.code = result};
	return result == 0 ? CB_OK : result == CB_UNSUPPORTED ? CB_SKIP_UNSUPPORTED : CB_ERROR_CALL;
}

/* What any call can have done wrong. Only those that the case names must leave the counter be. */
static enum cb_verdict judge(struct cb_trial *trial, int result, bool named)
{
	enum cb_verdict of_batch = CB_BATCHES ? cb_batch_verdict() : CB_OK;
	enum cb_verdict verdict = of_result(trial, result);
	struct cb_changes changes = cb_machine_changes();

	if (of_batch != CB_OK) {
		return because(trial, of_batch, of_batch == CB_WRONG_INPUT ? "input" : NULL);
	}
	if (trial->inspection.register_letter[0] != '\0') {
		trial->reason.code = trial->inspection.register_number;
		return because(trial, CB_WRONG_REGISTER,
			       trial->inspection.register_letter[0] == 'r' ? "r" : "s");
	}
	if (trial->inspection.stack_full) {
		return CB_ERROR_STACK;
	}
	if (!cb_is_surrounded(memory.contexts, trial->c->offer->context_bytes) ||
	    !cb_is_surrounded(memory.key, key_bytes)) {
		return CB_WRONG_OVERRUN;
	}
	if (print_of_key() != key_print) {
		return because(trial, CB_WRONG_INPUT, "key");
	}
	if (changes.setting != NULL) {
		return because(trial, CB_ERROR_MACHINE, changes.setting);
	}
	return changes.counter && named ? CB_ERROR_DISTURBED : verdict;
}

static enum cb_verdict call_under_test(struct cb_trial *trial, cb_call call, void *argument,
				       struct cb_cost *cost, bool named)
{
	bool interrupts = cb_needs_interrupts(trial->c->offer);
	uint32_t printed_bytes = cb_printed_bytes();
	int result;

	if (trial->stand_in != NULL) {
		result = trial->stand_in->call(trial, call, memory.contexts, argument);
	} else if (named && trial->samples_stack) {
		result =
			cb_inspect_by_sampling(call, memory.contexts, argument, &trial->inspection);
	} else if (cost == NULL) {
		result = cb_inspect(call, memory.contexts, argument, interrupts,
				    named ? trial->stack_limit : NULL, &trial->inspection);
	} else if (CB_BATCHES) {
		result = cb_batch_call(trial->c, call, memory.contexts, argument, cost);
	} else {
		result = cb_measure(call, memory.contexts, argument, interrupts, cost);
	}
	if (trial->pauses_model) {
		cb_counter_tell_model(CB_MODEL_PAUSE);
	}

	enum cb_verdict verdict = judge(trial, result, named && !trial->samples_stack);

	if (cost != NULL && cb_printed_bytes() != printed_bytes) {
		cost->printed = true;
	}
	return verdict;
}

static enum cb_verdict call_sealer(struct cb_trial *trial, const struct cb_offer *sealer,
				   cb_call call, void *argument)
{
	/* It runs the code that the timed call will, so the caches are much the same without it. */
	cb_counter_tell_model(CB_MODEL_PAUSE);

	int result = cb_inspect(call, memory.contexts + sealer_offset(trial), argument,
				cb_needs_interrupts(sealer), NULL, &trial->inspection);

	return judge(trial, result, false);
}

enum cb_verdict cb_trial_init(struct cb_trial *trial, const struct cb_offer *offer,
			      const char **changed)
{
	struct cb_visit visit;

	cb_machine_enter(&visit, false);

	enum cb_verdict verdict = of_result(trial, offer->init != NULL ? offer->init() : 0);

	cb_machine_leave(&visit);

	struct cb_changes changes = cb_machine_changes();

	*changed = changes.setting;
	return changes.lasting ? because(trial, CB_ERROR_MACHINE, changes.setting) : verdict;
}

static void release(const struct cb_offer *offer, void *context)
{
	struct cb_visit visit;

	if (offer->release != NULL) {
		cb_machine_enter(&visit, false);
		offer->release(context);
		cb_machine_leave(&visit);
		/* It is not timed. The next call finds whatever could not be put back. */
		(void)cb_machine_changes();
	}
}

void cb_trial_release(struct cb_trial *trial)
{
	if (CB_BATCHES) {
		cb_batch_release(trial->c->offer);
	}
	if (trial->keyed) {
		release(trial->c->offer, memory.contexts);
	}
	if (trial->sealer != NULL) {
		release(trial->sealer, memory.contexts + sealer_offset(trial));
	}
	trial->keyed = false;
	trial->sealer = NULL;
}

static size_t tag_bytes(const struct cb_trial *trial)
{
	return trial->shape.tag_bytes ?: cb_case_digest_bytes(trial->c);
}

static void make_key(const struct cb_trial *trial, uint32_t number)
{
	const struct cb_case *c = trial->c;

	key_bytes = cb_case_key_bytes(c);
	key = (struct cb_key){
		.bytes = memory.key,
		.size_bytes = key_bytes,
		.cipher = c->offer->cipher,
		.mode = c->offer->mode,
		.direction = c->direction,
		.tag_bytes = tag_bytes(trial),
		.nonce_bytes = trial->shape.nonce_bytes,
	};
	if (trial->stand_in != NULL) {
		trial->stand_in->fill(trial, CB_INPUT_KEY, memory.key, key.size_bytes);
	} else {
		cb_input_fill(CB_INPUT_KEY, number, memory.key, key.size_bytes);
	}
	cb_surround(memory.key, key.size_bytes);
	key_print = print_of_key();
}

static enum cb_verdict key_sealer(struct cb_trial *trial, const struct cb_offer *sealer)
{
	const char *changed;
	enum cb_verdict verdict =
		sealer != trial->c->offer ? cb_trial_init(trial, sealer, &changed) : CB_OK;

	sealer_key = key;
	sealer_key.direction = CB_ENCRYPT;
	if (verdict == CB_OK) {
		verdict = call_sealer(trial, sealer, (cb_call)sealer->setkey, &sealer_key);
	}
	trial->sealer = verdict == CB_OK ? sealer : NULL;
	return verdict;
}

enum cb_verdict cb_trial_key(struct cb_trial *trial, uint32_t number)
{
	const struct cb_case *c = trial->c;
	const struct cb_offer *sealer = cb_case_opens(c) ? cb_case_sealer(c) : NULL;
	size_t needed_bytes = sealer_offset(trial) + (sealer != NULL ? sealer->context_bytes : 0);

	cb_trial_release(trial);
	keep_alive(trial);
	if (cb_case_opens(c) && sealer == NULL) {
		return CB_SKIP_SEALER;
	}
	if (needed_bytes > sizeof(memory.contexts)) {
		trial->reason.code = needed_bytes;
		return CB_ERROR_CONTEXT;
	}
	make_key(trial, number);
	cb_fill(memory.contexts, POISON, needed_bytes);
	cb_surround(memory.contexts, c->offer->context_bytes);

	enum cb_verdict verdict = sealer != NULL ? key_sealer(trial, sealer) : CB_OK;

	if (trial->marks_heap) {
		trial->marks_heap = false;
		cb_heap_mark();
	}
	if (verdict == CB_OK && c->offer->setkey != NULL) {
		verdict = call_under_test(trial, (cb_call)c->offer->setkey, &key, trial->key_cost,
					  c->setkey);
	}
	trial->keyed = verdict == CB_OK;
	return verdict;
}

/* Turns the plaintext in `out` into the ciphertext and tag in `in`. */
static enum cb_verdict seal(struct cb_trial *trial, uint8_t *sealer_iv)
{
	const struct cb_message *opening = &trial->piece;
	struct cb_message sealing = *opening;

	sealing.in = opening->out;
	sealing.out = (uint8_t *)opening->in;
	sealing.direction = CB_ENCRYPT;
	sealing.iv = memcpy(opening->out - IV_BYTES, sealer_iv, IV_BYTES);

	enum cb_verdict verdict =
		call_sealer(trial, trial->sealer, (cb_call)trial->sealer->crypt, &sealing);

	memcpy(sealer_iv, opening->out - IV_BYTES, IV_BYTES);
	return verdict;
}

static enum cb_verdict run_piece(struct cb_trial *trial)
{
	const struct cb_offer *offer = trial->c->offer;
	const struct cb_message *piece = &trial->piece;
	/* The provider gets a copy, and may change it. */
	struct cb_message message = *piece;

	cb_flip(piece, trial->forgery);
	cb_guard_packet(offer, piece);

	uint32_t input_print = cb_fingerprint(piece->in, cb_input_bytes(piece));
	uint32_t header_print = cb_fingerprint(piece->aad, piece->aad_bytes);
	enum cb_verdict verdict = call_under_test(trial, (cb_call)offer->crypt, &message,
						  trial->message_cost, !trial->c->setkey);

	if (!cb_packet_is_guarded(offer, piece) ||
	    !cb_is_surrounded(piece->aad, piece->aad_bytes)) {
		return CB_WRONG_OVERRUN;
	}
	if (cb_fingerprint(piece->in, cb_input_bytes(piece)) != input_print) {
		return because(trial, CB_WRONG_INPUT, "input");
	}
	if (cb_fingerprint(piece->aad, piece->aad_bytes) != header_print) {
		return because(trial, CB_WRONG_INPUT, "header");
	}
	cb_flip(piece, trial->forgery);
	return verdict;
}

static void add_to_digest(struct cb_trial *trial)
{
	const struct cb_message *piece = &trial->piece;
	size_t tag = piece->last ? piece->tag_bytes : 0;

	if (piece->direction == CB_DECRYPT) {
		/* The true tag joins the digest, which ties a round trip to the right key. */
		memcpy(piece->out + piece->size_bytes, piece->tag, tag);
	}
	trial->digest = cb_crc32(trial->digest, piece->out, cb_text_output_bytes(piece) + tag);
}

static void start_message(struct cb_trial *trial, uint32_t number, size_t size_bytes)
{
	const struct cb_case *c = trial->c;
	const struct cb_mode_entry *mode = cb_case_mode(c);
	uint8_t *in = memory.in + BEFORE_BYTES + trial->offset_bytes;
	size_t iv_bytes =
		mode->kind == CB_KIND_MODE ? cb_case_block_bytes(c) : trial->shape.nonce_bytes;

	trial->piece = (struct cb_message){
		.in = in,
		.out = memory.out + BEFORE_BYTES + trial->offset_bytes,
		.direction = c->direction,
		.iv = in - IV_BYTES,
		.iv_bytes = iv_bytes,
		.aad = memory.aad,
		.aad_bytes = trial->shape.aad_bytes,
		.tag_bytes = tag_bytes(trial),
		.total_bytes = size_bytes,
	};
	cb_input_fill(CB_INPUT_IV, number, (uint8_t *)trial->iv, IV_BYTES);
	/* Some engines can only count from zero, and some libraries only to 2^32. */
	cb_fill((uint8_t *)trial->iv + iv_bytes - mode->counter_bytes, 0, mode->counter_bytes);
	memcpy(trial->piece.iv, trial->iv, IV_BYTES);
	cb_input_fill(CB_INPUT_AAD, number, memory.aad, trial->shape.aad_bytes);
	cb_surround(memory.aad, trial->shape.aad_bytes);
}

enum cb_verdict cb_trial_message(struct cb_trial *trial, uint32_t number, size_t size_bytes)
{
	struct cb_message *piece = &trial->piece;
	struct cb_input data = cb_input_start(CB_INPUT_DATA, number);
	uint8_t sealer_iv[IV_BYTES];
	enum cb_verdict verdict = CB_OK;

	start_message(trial, number, size_bytes);
	memcpy(sealer_iv, trial->iv, IV_BYTES);
	for (size_t done = 0; done < size_bytes && verdict == CB_OK; done += piece->size_bytes) {
		bool small = trial->small_pieces && done < 2 * SMALL_PIECE_BYTES;
		size_t most_bytes = small ? SMALL_PIECE_BYTES : PIECE_BYTES;
		uint8_t *made = trial->sealer != NULL ? piece->out : (uint8_t *)piece->in;

		keep_alive(trial);
		piece->first = done == 0;
		piece->last = size_bytes - done <= most_bytes;
		piece->size_bytes = piece->last ? size_bytes - done : most_bytes;
		piece->tag = cb_tag_place(piece);
		if (trial->stand_in != NULL) {
			trial->stand_in->fill(trial, CB_INPUT_DATA, made, piece->size_bytes);
		} else {
			cb_input_read(&data, made, piece->size_bytes);
		}
		if (trial->sealer != NULL) {
			verdict = seal(trial, sealer_iv);
		}
		if (verdict == CB_OK) {
			verdict = run_piece(trial);
		}
		if (verdict == CB_OK && trial->forgery == NULL) {
			add_to_digest(trial);
		}
	}
	return verdict;
}

enum cb_verdict cb_trial_again(struct cb_trial *trial)
{
	keep_alive(trial);
	memcpy(trial->piece.iv, trial->iv, IV_BYTES);
	return run_piece(trial);
}
