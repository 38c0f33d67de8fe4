/*
 * Passes test vectors through the image's table of offers, and prints a tally for each case.
 *
 * The input is made of fields: a 32-bit length, then that many bytes. It is a list of groups, each
 * a pattern over case ids and a field full of vectors, and it ends with an empty pattern. A process
 * reads it from standard input, and QEMU loads it into the MPS2's spare RAM.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cases.h"
#include "harness/port.h"
#include "harness/record.h"

#define MAX_MESSAGE_BYTES 12800
#define PIECE_BYTES       128
#define ALIGNED           __attribute__((aligned(CB_ALIGNMENT_BYTES)))

struct field {
	const uint8_t *bytes;
	uint32_t size_bytes;
};

struct vector {
	/* A MAC or a hash has no `sealed`, and its digest is `tag`. A KDF's salt is `iv`, its info
	 * `aad` and its output `sealed`. */
	struct field key, iv, aad, plain, sealed, tag;
	/* Not empty if decryption must be refused. */
	struct field forged;
};

enum outcome {
	PASSED,
	DECLINED,
	FAILED,
};

static uint8_t context[CONFIG_CIPHERBENCH_CONTEXT_BYTES] ALIGNED;

#ifdef __linux__
static struct field load(void)
{
	static uint8_t input[64 << 20];

	return (struct field){input, fread(input, 1, sizeof(input), stdin)};
}

static void stop(void)
{
	exit(0);
}
#else
static struct field load(void)
{
	return (struct field){(const uint8_t *)0x21000000, 16 << 20};
}

/* A system reset, at which QEMU is told to exit. */
static void stop(void)
{
	*(volatile uint32_t *)0xE000ED0C = 0x05FA0004;
}
#endif

static struct field take(struct field *from)
{
	struct field taken = {from->bytes + 4, 0};

	memcpy(&taken.size_bytes, from->bytes, 4);
	from->bytes += 4 + taken.size_bytes;
	from->size_bytes -= 4 + taken.size_bytes;
	return taken;
}

static struct vector take_vector(struct field *from)
{
	struct vector v;

	v.key = take(from);
	v.iv = take(from);
	v.aad = take(from);
	v.plain = take(from);
	v.sealed = take(from);
	v.tag = take(from);
	v.forged = take(from);
	return v;
}

static uint8_t *placed(uint8_t *place, struct field field)
{
	return memcpy(place, field.bytes, field.size_bytes);
}

/* One message, in buffers laid out as provider.h says and as badly aligned as the offer allows. */
static enum outcome try_message(const struct cb_case *c, const struct vector *v, size_t piece_bytes)
{
	static uint8_t buffers[3][MAX_MESSAGE_BYTES + 3 * CB_ALIGNMENT_BYTES] ALIGNED;
	static uint8_t long_nonce[128] ALIGNED;
	size_t offset = CB_ALIGNMENT_BYTES + (c->offer->alignment_bytes ?: 4);
	uint8_t *in = buffers[0] + offset;
	uint8_t *out = buffers[1] + offset;
	bool encrypts = c->op->direction != CB_DECRYPT;
	bool digests = c->op->direction == CB_DIGEST;
	const uint8_t *source = encrypts ? v->plain.bytes : v->sealed.bytes;
	const uint8_t *expected = encrypts ? v->sealed.bytes : v->plain.bytes;
	uint8_t *iv = placed(
		v->iv.size_bytes > 32 ? long_nonce : in - (v->iv.size_bytes > 16 ? 32 : 16), v->iv);
	size_t total_bytes = v->plain.size_bytes;
	size_t done = 0;
	bool right = true;
	int result;

	do {
		size_t size = total_bytes - done < piece_bytes ? total_bytes - done : piece_bytes;
		struct cb_message piece = {
			.in = memcpy(in, source + done, size),
			.out = memset(out, 0xA5, size + v->tag.size_bytes),
			.size_bytes = size,
			.direction = c->op->direction,
			.iv = iv,
			.iv_bytes = v->iv.size_bytes,
			.aad = placed(buffers[2], v->aad),
			.aad_bytes = v->aad.size_bytes,
			.tag = encrypts ? out + size : placed(in + size, v->tag),
			.tag_bytes = v->tag.size_bytes,
			.total_bytes = total_bytes,
			.first = done == 0,
			.last = done + size == total_bytes,
		};

		result = c->offer->crypt(context, &piece);
		right &= digests || memcmp(out, expected + done, size) == 0;
		done += size;
		if (encrypts && done == total_bytes) {
			right &= memcmp(out + size, v->tag.bytes, v->tag.size_bytes) == 0;
		}
	} while (result == 0 && done < total_bytes);

	if (result == CB_UNSUPPORTED) {
		return DECLINED;
	}
	return (v->forged.size_bytes != 0 ? result != 0 : result == 0 && right) ? PASSED : FAILED;
}

static enum outcome try_derivation(const struct cb_case *c, const struct vector *v)
{
	static uint8_t buffers[4][512] ALIGNED;
	struct cb_derivation call = {
		.secret = placed(buffers[0], v->key),
		.secret_bytes = v->key.size_bytes,
		.salt = placed(buffers[1], v->iv),
		.salt_bytes = v->iv.size_bytes,
		.info = placed(buffers[2], v->aad),
		.info_bytes = v->aad.size_bytes,
		.out = memset(buffers[3], 0xA5, v->sealed.size_bytes),
		.size_bytes = v->sealed.size_bytes,
	};
	int result = c->offer->derive(context, &call);

	if (result == CB_UNSUPPORTED) {
		return DECLINED;
	}
	return result == 0 && memcmp(call.out, v->sealed.bytes, call.size_bytes) == 0 ? PASSED
										      : FAILED;
}

/* The message whole, and then under the same key again, in pieces if the offer takes them. */
static enum outcome try_messages(const struct cb_case *c, const struct vector *v)
{
	enum outcome outcome = try_message(c, v, MAX_MESSAGE_BYTES);

	if (outcome == PASSED && v->plain.size_bytes > PIECE_BYTES) {
		outcome = try_message(c, v, cb_case_streams(c) ? PIECE_BYTES : MAX_MESSAGE_BYTES);
	}
	return outcome;
}

static enum outcome try_vector(const struct cb_case *c, const struct vector *v)
{
	static uint8_t key_bytes[128] ALIGNED;
	const struct cb_offer *offer = c->offer;
	struct cb_key key = {
		.bytes = placed(key_bytes, v->key),
		.size_bytes = v->key.size_bytes,
		.cipher = c->algorithm->cipher,
		.mode = c->algorithm->mode,
		.direction = c->op->direction,
		.tag_bytes = v->tag.size_bytes,
		.nonce_bytes = c->algorithm->kind == &cb_kind_aead ? v->iv.size_bytes : 0,
	};

	if (v->plain.size_bytes % cb_case_width_bytes(c) != 0) {
		return DECLINED;
	}
	memset(context, 0xA5, offer->context_bytes);
	if (offer->prepare != NULL && offer->prepare(context) != 0) {
		return FAILED;
	}
	if (offer->setkey != NULL && offer->setkey(context, &key) != 0) {
		return DECLINED;
	}

	enum outcome outcome =
		c->algorithm->kind->has_messages ? try_messages(c, v) : try_derivation(c, v);

	if (offer->release != NULL) {
		offer->release(context);
	}
	return outcome;
}

static void try_case(const struct cb_case *c, struct field vectors)
{
	uint64_t tally[FAILED + 1] = {0};
	int started = c->offer->init != NULL ? c->offer->init() : 0;
	int first_failure = -1;

	for (int index = 0; vectors.size_bytes > 0; index++) {
		struct vector v = take_vector(&vectors);

		if (v.forged.size_bytes != 0 && c->op->direction == CB_ENCRYPT) {
			continue;
		}
		cb_port_feed_watchdog();

		enum outcome outcome = started == 0                ? try_vector(c, &v)
				       : started == CB_UNSUPPORTED ? DECLINED
								   : FAILED;

		if (tally[outcome]++ == 0 && outcome == FAILED) {
			first_failure = index;
		}
	}
	cb_record_open(0, CB_CHATTER, "vectors");
	cb_record_text("case", c->id);
	cb_record_numbers("tally", tally, FAILED + 1);
	cb_record_number("first", first_failure);
	cb_record_close();
}

void __wrap_cb_harness_start(const struct cb_platform *platform, bool boot_suite)
{
	struct field input = load();

	(void)platform;
	(void)boot_suite;
	for (struct field pattern; (pattern = take(&input)).size_bytes != 0;) {
		struct field vectors = take(&input);
		struct cb_case c;

		for (uint32_t at = 0; cb_case_find((const char *)pattern.bytes, &at, &c); at++) {
			if (!c.op->setkey) {
				try_case(&c, vectors);
			}
		}
	}
	cb_print_line("done");
	cb_port_flush();
	stop();
}
