/* Nettle's SM4, from release 3.9. */

#include "settings.h"

#if NETTLE_VERSION_MAJOR * 100 + NETTLE_VERSION_MINOR >= 309

#include <nettle/sm4.h>

struct cipher {
	struct sm4_ctx keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;

	(cb_needs_inverse(key) ? sm4_set_decrypt_key : sm4_set_encrypt_key)(&c->keys, key->bytes);
	c->blocks = (nettle_cipher_func *)sm4_crypt;
	return 0;
}

#include "modes.h"

CB_OFFER(nettle, SM4, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, SM4, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = cbc);
CB_OFFER(nettle, SM4, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, SM4, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = cfb);
CB_OFFER(nettle, SM4, GCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct gcm),
	 .setkey = gcm_setkey, .crypt = gcm);
CB_OFFER(nettle, SM4, CCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct ccm),
	 .setkey = setkey, .crypt = ccm);

#endif
