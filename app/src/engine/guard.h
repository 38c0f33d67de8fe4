/* How a provider's buffers are laid out and guarded, for one call and for a batch of them. */

#ifndef CIPHERBENCH_GUARD_H_
#define CIPHERBENCH_GUARD_H_

#include <cipherbench/provider.h>

#define IV_BYTES     16
#define CANARY_BYTES 32
#define CANARY       0xCACACACAU
#define POISON       0xA5A5A5A5U

#define ALIGNED          __attribute__((aligned(CB_ALIGNMENT_BYTES)))
#define ALIGNED_BYTES(n) (((n) + CB_ALIGNMENT_BYTES - 1) / CB_ALIGNMENT_BYTES * CB_ALIGNMENT_BYTES)
#define BEFORE_BYTES     ALIGNED_BYTES(CANARY_BYTES + IV_BYTES)

/*
 * These go by words, where a small C library goes by bytes. A `pattern` is four equal bytes.
 */
void cb_fill(void *start, uint32_t pattern, size_t size_bytes);
bool cb_is_canary(const void *start);
/* Sets a canary just before the bytes, and one just after. */
void cb_surround(uint8_t *start, size_t size_bytes);
bool cb_is_surrounded(const uint8_t *start, size_t size_bytes);
/* Tells whether the bytes have changed. */
uint32_t cb_fingerprint(const void *start, size_t size_bytes);
/* The last word before `end` that is not `pattern`, or NULL. */
const uint32_t *cb_last_unlike(const uint32_t *start, const uint32_t *end, uint32_t pattern);

/* How much of the tag follows the input, and how much is output. */
static inline size_t cb_input_bytes(const struct cb_message *m)
{
	return m->size_bytes + (m->last && m->direction == CB_DECRYPT ? m->tag_bytes : 0);
}

static inline size_t cb_text_output_bytes(const struct cb_message *m)
{
	return m->direction == CB_DIGEST ? 0 : m->size_bytes;
}

static inline size_t cb_output_bytes(const struct cb_message *m)
{
	return cb_text_output_bytes(m) + (m->last && m->direction != CB_DECRYPT ? m->tag_bytes : 0);
}

/* Where the tag lies in a packet. */
static inline uint8_t *cb_tag_place(const struct cb_message *m)
{
	return m->direction == CB_DECRYPT ? (uint8_t *)m->in + m->size_bytes
					  : m->out + cb_text_output_bytes(m);
}

/* Poisons a packet's output, and sets canaries round it and round the IV and input. */
void cb_guard_packet(const struct cb_offer *offer, const struct cb_message *m);
bool cb_packet_is_guarded(const struct cb_offer *offer, const struct cb_message *m);

#endif
