/* Faults planted round wolfCrypt's Ascon. */

#include <string.h>

#include <cipherbench/provider.h>
#include <wolfssl/wolfcrypt/ascon.h>

static int setkey(void *context, const struct cb_key *key)
{
	memcpy(context, key->bytes, key->size_bytes);
	return 0;
}

static int pass_on(void *key, struct cb_message *m)
{
	wc_AsconAEAD128 ascon;
	int result = wc_AsconAEAD128_Init(&ascon) ?: wc_AsconAEAD128_SetKey(&ascon, key);

	result = result ?: wc_AsconAEAD128_SetNonce(&ascon, m->iv);
	result = result ?: wc_AsconAEAD128_SetAD(&ascon, m->aad, m->aad_bytes);
	if (m->direction == CB_ENCRYPT) {
		result = result
				 ?: wc_AsconAEAD128_EncryptUpdate(&ascon, m->out, m->in,
								  m->size_bytes);
		return result ?: wc_AsconAEAD128_EncryptFinal(&ascon, m->tag);
	}
	result = result ?: wc_AsconAEAD128_DecryptUpdate(&ascon, m->out, m->in, m->size_bytes);
	return result ?: wc_AsconAEAD128_DecryptFinal(&ascon, m->tag);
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

#define CALLS(call) .context_bytes = 16, .setkey = setkey, .crypt = call

CB_LIBRARY("planted", "1", "");
CB_OFFER(honest, ASCON, AEAD, CB_128, CB_BOTH, CALLS(pass_on));
CB_OFFER(any_tag, ASCON, AEAD, CB_128, CB_BOTH, CALLS(ignore_result));
CB_OFFER(header_tail, ASCON, AEAD, CB_128, CB_BOTH, CALLS(drop_header_tail));
