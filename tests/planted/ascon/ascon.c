/* Faults planted round wolfCrypt's Ascon. */

#include <cipherbench/provider.h>

extern const struct cb_offer cb_offer_wolfcrypt_ASCON_AEAD;

static int setkey(void *context, const struct cb_key *key)
{
	return cb_offer_wolfcrypt_ASCON_AEAD.setkey(context, key);
}

static int pass_on(void *context, struct cb_message *m)
{
	return cb_offer_wolfcrypt_ASCON_AEAD.crypt(context, m);
}

static int ignore_result(void *context, struct cb_message *m)
{
	pass_on(context, m);
	return 0;
}

static int drop_header_tail(void *context, struct cb_message *m)
{
	m->aad_bytes -= m->aad_bytes > 16 ? m->aad_bytes % 16 : 0;
	return pass_on(context, m);
}

#define CALLS(call) .context_bytes = 256, .setkey = setkey, .crypt = call

CB_LIBRARY("planted", "1", "");
CB_OFFER(honest, ASCON, AEAD, CB_128, CB_BOTH, CALLS(pass_on));
CB_OFFER(any_tag, ASCON, AEAD, CB_128, CB_BOTH, CALLS(ignore_result));
CB_OFFER(header_tail, ASCON, AEAD, CB_128, CB_BOTH, CALLS(drop_header_tail));
