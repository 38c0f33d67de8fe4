/* Nettle's DES. It reports a weak key, but still sets it. */

#include "settings.h"

#include <nettle/des.h>

struct cipher {
	struct des_ctx keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;

	des_set_key(&c->keys, key->bytes);
	c->blocks = (nettle_cipher_func *)(cb_needs_inverse(key) ? des_decrypt : des_encrypt);
	return 0;
}

#include "modes.h"

CB_OFFER(nettle, DES, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, DES, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = cbc);
CB_OFFER(nettle, DES, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, DES, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = cfb);
