#include "cases.h"

#include <string.h>

#include "port.h"

static const struct {
	const char *name;
	enum cb_direction direction;
	bool setkey;
} ops[] = {
	{"encrypt", CB_ENCRYPT, false},       {"decrypt", CB_DECRYPT, false},
	{"setkey-encrypt", CB_ENCRYPT, true}, {"setkey-decrypt", CB_DECRYPT, true},
	{"digest", CB_DIGEST, false},
};

#define OP_COUNT CB_COUNT(ops)

static bool matches(const char *pattern, const char *text)
{
	const char *after_star = NULL;
	const char *retry = NULL;

	while (*text != '\0') {
		if (*pattern == '*') {
			after_star = ++pattern;
			retry = text;
		} else if (*pattern == '?' || *pattern == *text) {
			pattern++;
			text++;
		} else if (after_star != NULL) {
			pattern = after_star;
			text = ++retry;
		} else {
			return false;
		}
	}
	return pattern[strspn(pattern, "*")] == '\0';
}

static char shown(char c)
{
	return c == '_' ? '-' : c;
}

/* Steps over a part of an id. Returns NULL if it differs before the pattern's first wildcard. */
static const char *skip(const char *pattern, const char *part, char separator)
{
	for (; pattern != NULL && *pattern != '*' && *pattern != '?'; pattern++, part++) {
		if (*part == '\0') {
			return *pattern == separator ? pattern + 1 : NULL;
		}
		if (*pattern != shown(*part)) {
			return NULL;
		}
	}
	return pattern;
}

static void append(struct cb_case *c, size_t *length, const char *part, char separator)
{
	for (; *part != '\0' && *length < sizeof(c->id) - 2; part++) {
		c->id[(*length)++] = shown(*part);
	}
	c->id[*length] = separator;
	*length += *length < sizeof(c->id) - 2;
}

static bool has(const struct cb_offer *offer, size_t key, enum cb_direction direction)
{
	return (offer->key_sizes & cb_ciphers[offer->cipher].key_sizes & 1U << key) != 0 &&
	       (offer->directions & direction) != 0;
}

/* `rest` is what is left of the pattern after the provider and the cipher. */
static bool find_in_offer(const char *pattern, const char *rest, size_t key, size_t op,
			  struct cb_case *c)
{
	size_t length = 0;

	c->key_bits = cb_key_sizes[key].bits;
	c->direction = ops[op].direction;
	c->setkey = ops[op].setkey;
	if (!has(c->offer, key, c->direction) ||
	    skip(skip(rest, cb_key_sizes[key].name, '/'), cb_case_mode(c)->name, '/') == NULL) {
		return false;
	}
	append(c, &length, c->offer->provider, '/');
	append(c, &length, cb_ciphers[c->offer->cipher].name, '-');
	append(c, &length, cb_key_sizes[key].name, '/');
	append(c, &length, cb_case_mode(c)->name, '/');
	append(c, &length, ops[op].name, '\0');
	return matches(pattern, c->id);
}

bool cb_case_find(const char *pattern, uint32_t *cursor, struct cb_case *found)
{
	const uint32_t per_offer = CB_KEY_SIZE_COUNT * OP_COUNT;
	uint32_t within = *cursor % per_offer;

	for (uint32_t index = *cursor / per_offer; index < cb_offer_count; index++, within = 0) {
		const struct cb_offer *offer = cb_offers[index];
		/* The host names one case among thousands, so most offers are passed over here. */
		const char *rest = offer == NULL ? NULL : skip(pattern, offer->provider, '/');

		if (rest == NULL ||
		    (rest = skip(rest, cb_ciphers[offer->cipher].name, '-')) == NULL) {
			continue;
		}
		found->offer = offer;
		for (; within < per_offer; within++) {
			if (find_in_offer(pattern, rest, within / OP_COUNT, within % OP_COUNT,
					  found)) {
				*cursor = index * per_offer + within;
				return true;
			}
		}
	}
	return false;
}

const struct cb_offer *cb_case_sealer(const struct cb_case *c)
{
	size_t key = 0;

	if ((c->offer->directions & CB_ENCRYPT) != 0) {
		return c->offer;
	}
	while (cb_key_sizes[key].bits != c->key_bits) {
		key++;
	}
	for (size_t i = 0; i < cb_offer_count; i++) {
		const struct cb_offer *offer = cb_offers[i];

		if (offer != NULL && offer->cipher == c->offer->cipher &&
		    offer->mode == c->offer->mode && has(offer, key, CB_ENCRYPT) &&
		    (offer->flags & CB_ENGINE) == 0) {
			return offer;
		}
	}
	return NULL;
}

size_t cb_case_key_bytes(const struct cb_case *c)
{
	size_t bits = cb_ciphers[c->offer->cipher].bits_in_a_key_byte;

	return bits != 0 ? c->key_bits / bits : 0;
}

size_t cb_case_block_bytes(const struct cb_case *c)
{
	return cb_ciphers[c->offer->cipher].block_bytes;
}

size_t cb_case_digest_bytes(const struct cb_case *c)
{
	switch (cb_case_mode(c)->kind) {
	case CB_KIND_MAC:
		return cb_case_block_bytes(c);
	case CB_KIND_HASH:
		return c->key_bits / 8;
	default:
		return 0;
	}
}

static size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

/* The offer that makes the case's input, which is its own unless it needs another's help. */
static const struct cb_offer *maker(const struct cb_case *c)
{
	return cb_case_opens(c) ? cb_case_sealer(c) ?: c->offer : c->offer;
}

size_t cb_case_width_bytes(const struct cb_case *c)
{
	size_t least = cb_case_mode(c)->whole_blocks ? cb_case_block_bytes(c) : 1;

	return larger(least, larger(c->offer->width_bytes, maker(c)->width_bytes));
}

size_t cb_case_short_bytes(const struct cb_case *c)
{
	return larger(cb_case_width_bytes(c), 16);
}

bool cb_case_streams(const struct cb_case *c)
{
	return !cb_case_mode(c)->chained || (c->offer->flags & maker(c)->flags & CB_STREAMS) != 0;
}

struct cb_shape cb_case_shape(const struct cb_case *c, struct cb_shape wanted)
{
	if (cb_case_mode(c)->kind != CB_KIND_AEAD) {
		return (struct cb_shape){0};
	}
	if (wanted.nonce_bytes == 0) {
		wanted.nonce_bytes = cb_case_mode(c)->usual_nonce_bytes;
	}
	return wanted;
}

bool cb_case_takes(const struct cb_case *c, struct cb_shape shape, uint32_t size_bytes)
{
	const struct cb_mode_entry *mode = cb_case_mode(c);
	/* What the nonce leaves may have to hold the message's length. */
	size_t length_bytes = mode->nonce_and_length_bytes - shape.nonce_bytes;

	return mode->kind != CB_KIND_AEAD ||
	       ((mode->nonce_lengths >> shape.nonce_bytes & mode->tag_lengths >> shape.tag_bytes &
		 1) != 0 &&
		(length_bytes >= sizeof(size_bytes) || size_bytes >> 8 * length_bytes == 0));
}
