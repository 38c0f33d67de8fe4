/* Nettle's 3DES. It reports a weak key, but still sets it. */

#include "settings.h"

#include <nettle/des.h>

struct cipher {
	struct des3_ctx keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;

	des3_set_key(&c->keys, key->bytes);
	c->blocks = (nettle_cipher_func *)(cb_needs_inverse(key) ? des3_decrypt : des3_encrypt);
	return 0;
}

#include "modes.h"

CB_OFFER(nettle, 3DES, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, 3DES, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cbc);
CB_OFFER(nettle, 3DES, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, 3DES, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cfb);
