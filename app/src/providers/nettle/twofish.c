/* Nettle's Twofish. */

#include "settings.h"

#include <nettle/twofish.h>

struct cipher {
	struct twofish_ctx keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;

	twofish_set_key(&c->keys, key->size_bytes, key->bytes);
	c->blocks =
		(nettle_cipher_func *)(cb_needs_inverse(key) ? twofish_decrypt : twofish_encrypt);
	return 0;
}

#include "modes.h"

CB_OFFER(nettle, TWOFISH, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, TWOFISH, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cbc);
CB_OFFER(nettle, TWOFISH, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, TWOFISH, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cfb);
CB_OFFER(nettle, TWOFISH, GCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct gcm), .setkey = gcm_setkey, .crypt = gcm);
CB_OFFER(nettle, TWOFISH, CCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct ccm), .setkey = setkey, .crypt = ccm);
