/* OpenSSL's MACs and hashes through EVP. Each is fetched once, as the manual advises. */

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "start.h"

static int mac_prepare(EVP_MAC_CTX **evp, const char *name)
{
	EVP_MAC *mac = EVP_MAC_fetch(NULL, name, NULL);

	*evp = mac != NULL ? EVP_MAC_CTX_new(mac) : NULL;
	EVP_MAC_free(mac);
	return *evp != NULL ? 0 : CB_UNSUPPORTED;
}

static int cmac_prepare(void *context)
{
	return mac_prepare(context, "CMAC");
}

static int cmac_setkey(void *context, const struct cb_key *key)
{
	static char ciphers[][12] = {"AES-128-CBC", "AES-192-CBC", "AES-256-CBC"};
	const OSSL_PARAM cipher[] = {
		OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_CIPHER,
						 ciphers[key->size_bytes / 8 - 2], 0),
		OSSL_PARAM_END,
	};

	return EVP_MAC_init(*(EVP_MAC_CTX **)context, key->bytes, key->size_bytes, cipher) ? 0
											   : FAILED;
}

static int hmac_prepare(void *context)
{
	return mac_prepare(context, "HMAC");
}

static int hmac_setkey(void *context, const struct cb_key *key)
{
	const OSSL_PARAM hash[] = {
		OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, "SHA2-256", 0),
		OSSL_PARAM_END,
	};

	return EVP_MAC_init(*(EVP_MAC_CTX **)context, key->bytes, key->size_bytes, hash) ? 0
											 : FAILED;
}

/* Started with no key, it keeps the one that it has. */
static int mac(void *context, struct cb_message *m)
{
	EVP_MAC_CTX *evp = *(EVP_MAC_CTX **)context;
	size_t written;
	bool done = (!m->first || EVP_MAC_init(evp, NULL, 0, NULL)) &&
		    EVP_MAC_update(evp, m->in, m->size_bytes) &&
		    (!m->last || EVP_MAC_final(evp, m->digest, &written, m->digest_bytes));

	return done ? 0 : FAILED;
}

static void mac_release(void *context)
{
	EVP_MAC_CTX_free(*(EVP_MAC_CTX **)context);
}

static void hash_release(void *context)
{
	EVP_MD_CTX_free(*(EVP_MD_CTX **)context);
}

/* A hash has no key, so this is not timed. The context keeps the algorithm. */
static int hash_setkey(void *context, const struct cb_key *key)
{
	EVP_MD_CTX *evp = *(EVP_MD_CTX **)context = EVP_MD_CTX_new();
	char name[32];

	snprintf(name, sizeof(name), "SHA2-%zu", key->tag_bytes * 8);

	EVP_MD *hash = EVP_MD_fetch(NULL, name, NULL);
	bool done = evp != NULL && hash != NULL && EVP_DigestInit_ex2(evp, hash, NULL);

	EVP_MD_free(hash);
	if (!done) {
		hash_release(context);
	}
	return done ? 0 : FAILED;
}

static int hash(void *context, struct cb_message *m)
{
	EVP_MD_CTX *evp = *(EVP_MD_CTX **)context;
	bool done = (!m->first || EVP_DigestInit_ex2(evp, NULL, NULL)) &&
		    EVP_DigestUpdate(evp, m->in, m->size_bytes) &&
		    (!m->last || EVP_DigestFinal_ex(evp, m->digest, NULL));

	return done ? 0 : FAILED;
}

#define CALLS(init_, name)                                                                         \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(void *), .init = init_, \
	.setkey = name##_setkey
#define MAC_CALLS(init, name)                                                                      \
	CALLS(init, name), .prepare = name##_prepare, .digest = mac, .release = mac_release
#define HASH_CALLS CALLS(cb_unless_soft, hash), .digest = hash, .release = hash_release

CB_OFFER(openssl, AES, CMAC, CB_ANY_KEY, CB_DIGEST, MAC_CALLS(cb_unless_soft, cmac));
CB_OFFER(openssl, SHA, HASH, CB_256 | CB_384 | CB_512, CB_DIGEST, HASH_CALLS);
CB_OFFER_ONE(openssl, SHA_256_HMAC, CB_DIGEST, MAC_CALLS(cb_unless_soft, hmac));

CB_OFFER(openssl_soft, AES, CMAC, CB_ANY_KEY, CB_DIGEST, MAC_CALLS(init_soft, cmac));
