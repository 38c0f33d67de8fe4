/* Providers that are right on whole, short messages, or that write where they may only read. */

#include "wrapped.h"

/* As a counter of 8 bits does, it repeats its key stream after 256 blocks. */
static int repeat_stream(void *context, struct cb_message *m, size_t period_bytes)
{
	int result = right_crypt(context, m);

	for (size_t i = period_bytes; i < m->size_bytes; i++) {
		m->out[i] = m->in[i] ^ m->in[i - period_bytes] ^ m->out[i - period_bytes];
	}
	return result;
}

static int no_carry(void *context, struct cb_message *m)
{
	return repeat_stream(context, m, 256 * 16);
}

/* ChaCha20 counts from 1, so its 256th block is the first to need a carry. */
static int no_carry_from_one(void *context, struct cb_message *m)
{
	return repeat_stream(context, m, 255 * 64);
}

static int whole_words(void *context, struct cb_message *m)
{
	m->size_bytes = m->total_bytes = m->size_bytes / 4 * 4;
	return right_crypt(context, m);
}

static int round_up(void *context, struct cb_message *m)
{
	m->size_bytes = m->total_bytes = (m->size_bytes + 3) / 4 * 4;
	return right_crypt(context, m);
}

static int restart_each_piece(void *context, struct cb_message *m)
{
	m->first = true;
	return right_crypt(context, m);
}

static int refuse_pieces(void *context, struct cb_message *m)
{
	return m->first && m->last ? right_crypt(context, m) : CB_UNSUPPORTED;
}

/* Honest: an engine with a length register of 8 bits. */
static int up_to_255(void *context, struct cb_message *m)
{
	return m->size_bytes <= 255 ? right_crypt(context, m) : CB_UNSUPPORTED;
}

/* Takes the padding to fit in the last block when it is one byte too long. */
static int pad_late(void *context, struct cb_message *m)
{
	int result = right_crypt(context, m);

	m->tag[0] ^= m->total_bytes % 64 == 56;
	return result;
}

static int half_digest(void *context, struct cb_message *m)
{
	uint8_t whole[32], *wanted = m->tag;

	m->tag = whole;

	int result = right_crypt(context, m);

	memcpy(wanted, whole, m->tag_bytes / 2);
	return result;
}

static int long_digest(void *context, struct cb_message *m)
{
	m->tag[m->tag_bytes] = 0;
	return right_crypt(context, m);
}

static int wipe_input(void *context, struct cb_message *m)
{
	int result = right_crypt(context, m);

	((uint8_t *)m->in)[m->size_bytes / 2] ^= 0x80;
	return result;
}

static int wipe_header(void *context, struct cb_message *m)
{
	int result = right_crypt(context, m);

	memset((void *)m->aad, 0, m->aad_bytes);
	return result;
}

static int pad_header(void *context, struct cb_message *m)
{
	((uint8_t *)m->aad)[m->aad_bytes] = 0;
	return right_crypt(context, m);
}

static int wipe_key(void *context, const struct cb_key *key)
{
	int result = right_setkey(context, key);

	memset((void *)key->bytes, 0, key->size_bytes);
	return result;
}

static int pad_key(void *context, const struct cb_key *key)
{
	((uint8_t *)key->bytes)[key->size_bytes] = 0;
	return right_setkey(context, key);
}

CB_OFFER(no_carry, AES, CTR, CB_128, CB_ENCRYPT, CALLS(no_carry));
CB_OFFER(no_carry, CHACHA20, POLY1305, CB_256, CB_ENCRYPT, CALLS(no_carry_from_one));
CB_OFFER(whole_words, AES, CTR, CB_128, CB_ENCRYPT, CALLS(whole_words));
CB_OFFER(whole_words, AES, CMAC, CB_128, CB_DIGEST, CALLS(whole_words));
CB_OFFER(says_words, AES, CTR, CB_128, CB_ENCRYPT, CALLS(whole_words), .width_bytes = 4);
CB_OFFER(rounds_up, AES, CTR, CB_128, CB_ENCRYPT, CALLS(round_up));
CB_OFFER(restarts, SHA, HASH, CB_256, CB_DIGEST, CALLS(restart_each_piece), .flags = CB_STREAMS);
CB_OFFER(restarts, AES, CMAC, CB_128, CB_DIGEST, CALLS(restart_each_piece), .flags = CB_STREAMS);
CB_OFFER(no_pieces, AES, CBC, CB_128, CB_ENCRYPT, CALLS(refuse_pieces), .flags = CB_STREAMS);
CB_OFFER(small, AES, CTR, CB_128, CB_ENCRYPT, CALLS(up_to_255));
CB_OFFER(pads_late, SHA, HASH, CB_256, CB_DIGEST, CALLS(pad_late));
CB_OFFER(half, SHA, HASH, CB_256, CB_DIGEST, CALLS(half_digest));
CB_OFFER(too_long, AES, CMAC, CB_128, CB_DIGEST, CALLS(long_digest));
CB_OFFER(wipes_input, AES, CBC, CB_128, CB_ENCRYPT, CALLS(wipe_input));
CB_OFFER(wipes_input, SHA, HASH, CB_256, CB_DIGEST, CALLS(wipe_input));
CB_OFFER(wipes_header, AES, GCM, CB_128, CB_ENCRYPT, CALLS(wipe_header));
CB_OFFER(pads_header, AES, GCM, CB_128, CB_ENCRYPT, CALLS(pad_header));
CB_OFFER(wipes_key, AES, CBC, CB_128, CB_ENCRYPT, WITH(wipe_key, right_crypt));
CB_OFFER(pads_key, AES, CBC, CB_128, CB_ENCRYPT, WITH(pad_key, right_crypt));
CB_OFFER(the_longest_name, CHACHA20, POLY1305, CB_256, CB_ENCRYPT, CALLS(right_crypt));
