#include "flips.h"

void cb_flip(const struct cb_message *m, const struct cb_forgery *forgery)
{
	if (forgery == NULL || !m->last) {
		return;
	}

	uint8_t *const parts[] = {m->tag, (uint8_t *)m->in, (uint8_t *)m->aad, m->iv};
	const size_t lengths[] = {m->tag_bytes, m->size_bytes, m->aad_bytes, m->iv_bytes};
	size_t length = lengths[forgery->part];

	for (size_t i = 0; i < length && i < sizeof(forgery->flips); i++) {
		parts[forgery->part][forgery->from_end ? length - 1 - i : i] ^= forgery->flips[i];
	}
}
