/* Libgcrypt's CMAC and SHA-256. */

#include <string.h>

#include "start.h"

static void cmac_release(void *context)
{
	gcry_mac_close(*(gcry_mac_hd_t *)context);
}

static int cmac_setkey(void *context, const struct cb_key *key)
{
	gcry_error_t error = gcry_mac_open(context, GCRY_MAC_CMAC_AES, 0, NULL);

	if (error != 0) {
		return error;
	}
	error = gcry_mac_setkey(*(gcry_mac_hd_t *)context, key->bytes, key->size_bytes);
	if (error != 0) {
		cmac_release(context);
	}
	return error;
}

static int cmac_digest(void *context, struct cb_message *m)
{
	gcry_mac_hd_t handle = *(gcry_mac_hd_t *)context;
	size_t tag_bytes = m->tag_bytes;
	gcry_error_t error = m->first ? gcry_mac_reset(handle) : 0;

	error = error ?: gcry_mac_write(handle, m->in, m->size_bytes);
	return error != 0 || !m->last ? error : gcry_mac_read(handle, m->tag, &tag_bytes);
}

static int hash_setkey(void *context, const struct cb_key *key)
{
	(void)key;
	return gcry_md_open(context, GCRY_MD_SHA256, 0);
}

static int hash_digest(void *context, struct cb_message *m)
{
	gcry_md_hd_t handle = *(gcry_md_hd_t *)context;

	if (m->first) {
		gcry_md_reset(handle);
	}
	gcry_md_write(handle, m->in, m->size_bytes);
	if (m->last) {
		memcpy(m->tag, gcry_md_read(handle, GCRY_MD_SHA256), m->tag_bytes);
	}
	return 0;
}

static void hash_release(void *context)
{
	gcry_md_close(*(gcry_md_hd_t *)context);
}

#define CALLS(init_, name)                                                                         \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(void *), .init = init_, \
	.setkey = name##_setkey, .crypt = name##_digest, .release = name##_release

CB_OFFER(libgcrypt, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(cb_unless_soft, cmac));
CB_OFFER(libgcrypt, SHA, HASH, CB_256, CB_DIGEST, CALLS(cb_unless_soft, hash));

CB_OFFER(libgcrypt_soft, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(init_soft, cmac));
