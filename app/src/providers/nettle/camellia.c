/* Nettle's Camellia. */

#include "settings.h"

#include <nettle/camellia.h>

struct cipher {
	union {
		struct camellia128_ctx of128;
		struct camellia192_ctx of192;
		struct camellia256_ctx of256;
	} keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;
	bool inverse = cb_needs_inverse(key);

	if (key->size_bytes == 16) {
		(inverse ? camellia128_set_decrypt_key
			 : camellia128_set_encrypt_key)(&c->keys.of128, key->bytes);
		c->blocks = (nettle_cipher_func *)camellia128_crypt;
	} else if (key->size_bytes == 24) {
		(inverse ? camellia192_set_decrypt_key
			 : camellia192_set_encrypt_key)(&c->keys.of192, key->bytes);
		c->blocks = (nettle_cipher_func *)camellia192_crypt;
	} else {
		(inverse ? camellia256_set_decrypt_key
			 : camellia256_set_encrypt_key)(&c->keys.of256, key->bytes);
		c->blocks = (nettle_cipher_func *)camellia256_crypt;
	}
	return 0;
}

#include "modes.h"

CB_OFFER(nettle, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cbc);
CB_OFFER(nettle, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cfb);
CB_OFFER(nettle, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct gcm), .setkey = gcm_setkey, .crypt = gcm);
CB_OFFER(nettle, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct ccm), .setkey = setkey, .crypt = ccm);
