/* OpenSSL's CMAC and SHA-256 through EVP. Each algorithm is fetched once, as the manual advises. */

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "start.h"

static void cmac_release(void *context)
{
	EVP_MAC_CTX_free(*(EVP_MAC_CTX **)context);
}

static int cmac_setkey(void *context, const struct cb_key *key)
{
	static char ciphers[][12] = {"AES-128-CBC", "AES-192-CBC", "AES-256-CBC"};
	static EVP_MAC *cmac;
	const OSSL_PARAM cipher[] = {
		OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_CIPHER,
						 ciphers[key->size_bytes / 8 - 2], 0),
		OSSL_PARAM_END,
	};

	if (cmac == NULL && (cmac = EVP_MAC_fetch(NULL, "CMAC", NULL)) == NULL) {
		return CB_UNSUPPORTED;
	}

	EVP_MAC_CTX *evp = *(EVP_MAC_CTX **)context = EVP_MAC_CTX_new(cmac);

	if (evp == NULL || !EVP_MAC_init(evp, key->bytes, key->size_bytes, cipher)) {
		cmac_release(context);
		return FAILED;
	}
	return 0;
}

/* Started with no key, it keeps the one that it has. */
static int cmac_digest(void *context, struct cb_message *m)
{
	EVP_MAC_CTX *evp = *(EVP_MAC_CTX **)context;
	size_t written;
	bool done = (!m->first || EVP_MAC_init(evp, NULL, 0, NULL)) &&
		    EVP_MAC_update(evp, m->in, m->size_bytes) &&
		    (!m->last || EVP_MAC_final(evp, m->tag, &written, m->tag_bytes));

	return done ? 0 : FAILED;
}

static EVP_MD *sha256;

static int hash_setkey(void *context, const struct cb_key *key)
{
	(void)key;
	if (sha256 == NULL && (sha256 = EVP_MD_fetch(NULL, "SHA2-256", NULL)) == NULL) {
		return CB_UNSUPPORTED;
	}
	*(EVP_MD_CTX **)context = EVP_MD_CTX_new();
	return *(EVP_MD_CTX **)context != NULL ? 0 : FAILED;
}

static int hash_digest(void *context, struct cb_message *m)
{
	EVP_MD_CTX *evp = *(EVP_MD_CTX **)context;
	bool done = (!m->first || EVP_DigestInit_ex2(evp, sha256, NULL)) &&
		    EVP_DigestUpdate(evp, m->in, m->size_bytes) &&
		    (!m->last || EVP_DigestFinal_ex(evp, m->tag, NULL));

	return done ? 0 : FAILED;
}

static void hash_release(void *context)
{
	EVP_MD_CTX_free(*(EVP_MD_CTX **)context);
}

#define CALLS(init_, name)                                                                         \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(void *), .init = init_, \
	.setkey = name##_setkey, .crypt = name##_digest, .release = name##_release

CB_OFFER(openssl, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(cb_unless_soft, cmac));
CB_OFFER(openssl, SHA, HASH, CB_256, CB_DIGEST, CALLS(cb_unless_soft, hash));

CB_OFFER(openssl_soft, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CALLS(init_soft, cmac));
