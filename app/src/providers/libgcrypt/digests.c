/* Libgcrypt's MACs and hashes. */

#include <string.h>

#include "start.h"

static int cmac_prepare(void *context)
{
	return gcry_mac_open(context, GCRY_MAC_CMAC_AES, 0, NULL);
}

static int hmac_prepare(void *context)
{
	return gcry_mac_open(context, GCRY_MAC_HMAC_SHA256, 0, NULL);
}

static int mac_setkey(void *context, const struct cb_key *key)
{
	return gcry_mac_setkey(*(gcry_mac_hd_t *)context, key->bytes, key->size_bytes);
}

static void mac_release(void *context)
{
	gcry_mac_close(*(gcry_mac_hd_t *)context);
}

static int mac_digest(void *context, struct cb_message *m)
{
	gcry_mac_hd_t handle = *(gcry_mac_hd_t *)context;
	size_t digest_bytes = m->digest_bytes;
	gcry_error_t error = m->first ? gcry_mac_reset(handle) : 0;

	error = error ?: gcry_mac_write(handle, m->in, m->size_bytes);
	return error != 0 || !m->last ? error : gcry_mac_read(handle, m->digest, &digest_bytes);
}

/* A hash has no key, so this is not timed. */
static int hash_setkey(void *context, const struct cb_key *key)
{
	size_t bits = key->tag_bytes * 8;

	return gcry_md_open(context,
			    bits == 256   ? GCRY_MD_SHA256
			    : bits == 384 ? GCRY_MD_SHA384
					  : GCRY_MD_SHA512,
			    0);
}

static int hash_digest(void *context, struct cb_message *m)
{
	gcry_md_hd_t handle = *(gcry_md_hd_t *)context;

	if (m->first) {
		gcry_md_reset(handle);
	}
	gcry_md_write(handle, m->in, m->size_bytes);
	if (m->last) {
		memcpy(m->digest, gcry_md_read(handle, 0), m->digest_bytes);
	}
	return 0;
}

static void hash_release(void *context)
{
	gcry_md_close(*(gcry_md_hd_t *)context);
}

#define CALLS(init_, name)                                                                         \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(void *), .init = init_, \
	.setkey = name##_setkey, .digest = name##_digest, .release = name##_release

CB_OFFER(libgcrypt, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(cb_unless_soft, mac),
	 .prepare = cmac_prepare);
CB_OFFER(libgcrypt, SHA, HASH, CB_256 | CB_384 | CB_512, CB_DIGEST, CALLS(cb_unless_soft, hash));
CB_OFFER_ONE(libgcrypt, SHA_256_HMAC, CB_DIGEST, CALLS(cb_unless_soft, mac),
	     .prepare = hmac_prepare);

CB_OFFER(libgcrypt_soft, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(init_soft, mac),
	 .prepare = cmac_prepare);
