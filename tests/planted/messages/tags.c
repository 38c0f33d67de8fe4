/* Authenticated decryption that accepts some forgery. Each is right on every true message. */

#include "wrapped.h"

typedef bool (*comparison)(const uint8_t *given, const uint8_t *due, const struct cb_message *m);

/* Decrypts by encrypting, which is its own inverse, and encrypts again for the tag that is due. */
static int open_with(comparison matches, void *context, struct cb_message *m)
{
	static uint8_t scratch[4096 + 16];
	struct cb_message again = *m;
	uint8_t due[16];

	if (m->direction == CB_ENCRYPT) {
		return right_crypt(context, m);
	}
	again.direction = CB_ENCRYPT;
	again.tag = due;
	right_crypt(context, &again);
	again.in = m->out;
	again.out = scratch;
	right_crypt(context, &again);
	return !matches(m->tag, due, m);
}

#define OPENER(name, expression)                                                                   \
	static bool name##_matches(const uint8_t *given, const uint8_t *due,                       \
				   const struct cb_message *m)                                     \
	{                                                                                          \
		return expression;                                                                 \
	}                                                                                          \
	static int name(void *context, struct cb_message *m)                                       \
	{                                                                                          \
		return open_with(name##_matches, context, m);                                      \
	}

#define EQUAL (memcmp(given, due, m->tag_bytes) == 0)

static bool equal_but_one_bit(const uint8_t *given, const uint8_t *due, size_t size_bytes)
{
	uint8_t difference = 0;

	for (size_t i = 0; i < size_bytes; i++) {
		difference |= (given[i] ^ due[i]) & (i == 5 ? 0xEF : 0xFF);
	}
	return difference == 0;
}

static bool xor_is_zero(const uint8_t *given, const uint8_t *due, size_t size_bytes)
{
	uint8_t words[4] = {0};

	for (size_t i = 0; i < size_bytes; i++) {
		words[i % 4] ^= given[i] ^ due[i];
	}
	return (words[0] | words[1] | words[2] | words[3]) == 0;
}

static bool sums_are_equal(const uint8_t *given, const uint8_t *due, size_t size_bytes)
{
	int sum = 0;

	for (size_t i = 0; i < size_bytes; i++) {
		sum += given[i] - due[i];
	}
	return sum == 0;
}

OPENER(whole_tag, EQUAL)
OPENER(long_open, EQUAL || m->size_bytes > 200)
OPENER(short_tag, EQUAL || m->tag_bytes < 16)
OPENER(odd_nonce, EQUAL || m->iv_bytes != 12)
OPENER(bare_open, EQUAL || m->aad_bytes == 0)
OPENER(one_bit, equal_but_one_bit(given, due, m->tag_bytes))
OPENER(xor_sum, xor_is_zero(given, due, m->tag_bytes))
OPENER(add_sum, sums_are_equal(given, due, m->tag_bytes))
OPENER(as_text, strncmp((const char *)given, (const char *)due, m->tag_bytes) == 0)

/* Takes any message with the tag of the last true one. */
static int remember_tag(void *context, struct cb_message *m)
{
	static uint8_t last[16];
	int result = right_crypt(context, m);

	if (result == 0) {
		memcpy(last, m->tag, m->tag_bytes);
		return result;
	}
	return memcmp(last, m->tag, m->tag_bytes);
}

static int ignore_result(void *context, struct cb_message *m)
{
	right_crypt(context, m);
	return 0;
}

CB_OFFER(whole_tag, AES, GCM, CB_128, CB_BOTH, CALLS(whole_tag));
CB_OFFER(long_open, AES, GCM, CB_128, CB_BOTH, CALLS(long_open));
CB_OFFER(short_tag, AES, GCM, CB_128, CB_BOTH, CALLS(short_tag));
CB_OFFER(odd_nonce, AES, GCM, CB_128, CB_BOTH, CALLS(odd_nonce));
CB_OFFER(bare_open, AES, GCM, CB_128, CB_BOTH, CALLS(bare_open));
CB_OFFER(one_bit, AES, GCM, CB_128, CB_BOTH, CALLS(one_bit));
CB_OFFER(xor_sum, AES, GCM, CB_128, CB_BOTH, CALLS(xor_sum));
CB_OFFER(add_sum, AES, GCM, CB_128, CB_BOTH, CALLS(add_sum));
CB_OFFER(as_text, AES, GCM, CB_128, CB_BOTH, CALLS(as_text));
CB_OFFER(last_tag, AES, GCM, CB_128, CB_BOTH, CALLS(remember_tag));
CB_OFFER(any_tag, CHACHA20, POLY1305, CB_256, CB_BOTH, CALLS(ignore_result));
