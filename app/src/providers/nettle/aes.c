/* Nettle's AES. */

#include "settings.h"

#include <nettle/aes.h>
#include <nettle/cmac.h>

struct cipher {
	union {
		struct aes128_ctx of128;
		struct aes192_ctx of192;
		struct aes256_ctx of256;
	} keys;
	nettle_cipher_func *blocks;
};

static int setkey(void *context, const struct cb_key *key)
{
	struct cipher *c = context;
	bool inverse = cb_needs_inverse(key);

	if (key->size_bytes == 16) {
		(inverse ? aes128_set_decrypt_key : aes128_set_encrypt_key)(&c->keys.of128,
									    key->bytes);
		c->blocks = (nettle_cipher_func *)(inverse ? aes128_decrypt : aes128_encrypt);
	} else if (key->size_bytes == 24) {
		(inverse ? aes192_set_decrypt_key : aes192_set_encrypt_key)(&c->keys.of192,
									    key->bytes);
		c->blocks = (nettle_cipher_func *)(inverse ? aes192_decrypt : aes192_encrypt);
	} else {
		(inverse ? aes256_set_decrypt_key : aes256_set_encrypt_key)(&c->keys.of256,
									    key->bytes);
		c->blocks = (nettle_cipher_func *)(inverse ? aes256_decrypt : aes256_encrypt);
	}
	return 0;
}

#include "modes.h"

/* CBC encryption has calls of its own for AES, which some processors have assembly for. */
typedef void cbc_func(const void *keys, uint8_t *iv, size_t size, uint8_t *out, const uint8_t *in);

struct aes_cbc {
	struct cipher cipher;
	cbc_func *encrypt;
};

static int aes_cbc_setkey(void *context, const struct cb_key *key)
{
	struct aes_cbc *c = context;

	if (key->direction == CB_ENCRYPT) {
		c->encrypt = key->size_bytes == 16   ? (cbc_func *)cbc_aes128_encrypt
			     : key->size_bytes == 24 ? (cbc_func *)cbc_aes192_encrypt
						     : (cbc_func *)cbc_aes256_encrypt;
	}
	return setkey(&c->cipher, key);
}

static int aes_cbc(void *context, struct cb_message *m)
{
	struct aes_cbc *c = context;

	if (m->direction == CB_DECRYPT) {
		return cbc(&c->cipher, m);
	}
	c->encrypt(&c->cipher.keys, m->iv, m->size_bytes, m->out, m->in);
	return 0;
}

struct cmac {
	struct cipher cipher;
	struct cmac128_key key;
	struct cmac128_ctx message;
};

static int cmac_setkey(void *context, const struct cb_key *key)
{
	struct cmac *s = context;

	setkey(&s->cipher, key);
	cmac128_set_key(&s->key, &s->cipher.keys, s->cipher.blocks);
	cmac128_init(&s->message);
	return 0;
}

/* A digest leaves the state ready for the next message. */
static int cmac(void *context, struct cb_message *m)
{
	struct cmac *s = context;
	const struct cipher *c = &s->cipher;

	cmac128_update(&s->message, &c->keys, c->blocks, m->size_bytes, m->in);
	if (m->last) {
		cmac128_digest(&s->message, &s->key, &c->keys, c->blocks,
			       LENGTH(m->digest_bytes) m->digest);
	}
	return 0;
}

/* nettle_soft.c takes all of the above, for offers of its own. */
#ifndef CB_NETTLE_SOFT
CB_OFFER(nettle, AES, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle, AES, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct aes_cbc), .setkey = aes_cbc_setkey, .crypt = aes_cbc);
CB_OFFER(nettle, AES, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle, AES, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct cipher),
	 .setkey = setkey, .crypt = cfb);
CB_OFFER(nettle, AES, GCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct gcm),
	 .setkey = gcm_setkey, .crypt = gcm);
CB_OFFER(nettle, AES, CCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER, .context_bytes = sizeof(struct ccm),
	 .setkey = setkey, .crypt = ccm);
CB_OFFER(nettle, AES, CMAC, CB_ANY_KEY, CB_DIGEST, EVERY_OFFER,
	 .context_bytes = sizeof(struct cmac), .setkey = cmac_setkey, .digest = cmac);
#endif
