/* Nettle's Serpent. */

#include "settings.h"

#include <nettle/serpent.h>

struct cipher {
	struct serpent_ctx keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;

	serpent_set_key(&c->keys, key->size_bytes, key->bytes);
	c->blocks =
		(nettle_cipher_func *)(cb_needs_inverse(key) ? serpent_decrypt : serpent_encrypt);
	return 0;
}

#include "modes.h"

CB_OFFER(nettle, SERPENT, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, SERPENT, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cbc);
CB_OFFER(nettle, SERPENT, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, SERPENT, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cfb);
CB_OFFER(nettle, SERPENT, GCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct gcm), .setkey = gcm_setkey, .crypt = gcm);
CB_OFFER(nettle, SERPENT, CCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct ccm), .setkey = setkey, .crypt = ccm);
