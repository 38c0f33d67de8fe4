/* Nettle's Blowfish. It reports a weak key, but still sets it. */

#include "settings.h"

#include <nettle/blowfish.h>

struct cipher {
	struct blowfish_ctx keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;

	blowfish_set_key(&c->keys, key->size_bytes, key->bytes);
	c->blocks =
		(nettle_cipher_func *)(cb_needs_inverse(key) ? blowfish_decrypt : blowfish_encrypt);
	return 0;
}

#include "modes.h"

CB_OFFER(nettle, BLOWFISH, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, BLOWFISH, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cbc);
CB_OFFER(nettle, BLOWFISH, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, BLOWFISH, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cfb);
