/* OpenSSL's ciphers through EVP, with the legacy provider for DES, SEED and Blowfish. */

#include <stdio.h>

#include <openssl/evp.h>

#include "start.h"

#define MOST_KEY_BYTES 56

/* Fetches each algorithm once, as the manual advises. The known answers come first, untimed. */
static const EVP_CIPHER *fetch(const struct cb_key *key)
{
	static const char *const ciphers[] = {
		[CB_AES] = "AES",       [CB_CAMELLIA] = "CAMELLIA", [CB_DES] = "DES",
		[CB_3DES] = "DES-EDE3", [CB_ARIA] = "ARIA",         [CB_SM4] = "SM4",
		[CB_SEED] = "SEED",     [CB_BLOWFISH] = "BF",       [CB_CHACHA20] = "ChaCha20",
	};
	static const char *const modes[] = {
		[CB_ECB] = "ECB", [CB_CBC] = "CBC", [CB_CTR] = "CTR", [CB_CFB] = "CFB",
		[CB_OFB] = "OFB", [CB_GCM] = "GCM", [CB_CCM] = "CCM", [CB_POLY1305] = "Poly1305",
	};
	static EVP_CIPHER *fetched[CB_CHACHA20 + 1][CB_POLY1305 + 1][MOST_KEY_BYTES / 8 + 1];
	EVP_CIPHER **cipher = &fetched[key->cipher][key->mode][key->size_bytes / 8];
	char name[48];

	if (*cipher != NULL) {
		return *cipher;
	}
	if (key->cipher == CB_AES || key->cipher == CB_CAMELLIA || key->cipher == CB_ARIA) {
		snprintf(name, sizeof(name), "%s-%zu-%s", ciphers[key->cipher], key->size_bytes * 8,
			 modes[key->mode]);
	} else {
		snprintf(name, sizeof(name), "%s-%s", ciphers[key->cipher], modes[key->mode]);
	}
	return *cipher = EVP_CIPHER_fetch(NULL, name, NULL);
}

static bool set_lengths(EVP_CIPHER_CTX *evp, const struct cb_key *key)
{
	if (key->cipher == CB_BLOWFISH) {
		return EVP_CIPHER_CTX_set_key_length(evp, key->size_bytes) > 0;
	}
	return EVP_CIPHER_CTX_ctrl(evp, EVP_CTRL_AEAD_SET_IVLEN, key->nonce_bytes, NULL) > 0 &&
	       (key->mode != CB_CCM ||
		EVP_CIPHER_CTX_ctrl(evp, EVP_CTRL_AEAD_SET_TAG, key->tag_bytes, NULL) > 0);
}

static int prepare(void *context)
{
	return (*(EVP_CIPHER_CTX **)context = EVP_CIPHER_CTX_new()) != NULL ? 0 : FAILED;
}

static int setkey(void *context, const struct cb_key *key)
{
	const EVP_CIPHER *cipher = fetch(key);

	if (cipher == NULL) {
		return CB_UNSUPPORTED;
	}

	EVP_CIPHER_CTX *evp = *(EVP_CIPHER_CTX **)context;
	bool lengths_first = key->cipher == CB_BLOWFISH || key->mode == CB_CCM ||
			     (key->mode == CB_GCM && key->nonce_bytes != 12);
	bool done = EVP_CipherInit_ex2(evp, cipher, lengths_first ? NULL : key->bytes, NULL,
				       key->direction == CB_ENCRYPT, NULL);

	if (done && lengths_first) {
		done = set_lengths(evp, key) &&
		       EVP_CipherInit_ex2(evp, NULL, key->bytes, NULL, -1, NULL);
	}
	return done && (!CB_IS_INVERSE(key->mode) || EVP_CIPHER_CTX_set_padding(evp, 0)) ? 0
											 : FAILED;
}

static void release(void *context)
{
	EVP_CIPHER_CTX_free(*(EVP_CIPHER_CTX **)context);
}

static bool start(EVP_CIPHER_CTX *evp, const struct cb_message *m)
{
	return EVP_CipherInit_ex2(evp, NULL, NULL, m->iv, -1, NULL);
}

static bool update(EVP_CIPHER_CTX *evp, uint8_t *out, const uint8_t *in, size_t size_bytes)
{
	int written;

	return EVP_CipherUpdate(evp, out, &written, in, size_bytes) > 0;
}

static bool add_header(EVP_CIPHER_CTX *evp, const struct cb_message *m)
{
	return m->aad_bytes == 0 || update(evp, NULL, m->aad, m->aad_bytes);
}

static bool finish(EVP_CIPHER_CTX *evp, const struct cb_message *m)
{
	int written;

	return EVP_CipherFinal_ex(evp, m->out + m->size_bytes, &written) > 0;
}

static bool give_tag(EVP_CIPHER_CTX *evp, const struct cb_message *m)
{
	return EVP_CIPHER_CTX_ctrl(evp, EVP_CTRL_AEAD_SET_TAG, m->tag_bytes, m->tag) > 0;
}

static bool take_tag(EVP_CIPHER_CTX *evp, const struct cb_message *m)
{
	return finish(evp, m) &&
	       EVP_CIPHER_CTX_ctrl(evp, EVP_CTRL_AEAD_GET_TAG, m->tag_bytes, m->tag) > 0;
}

static int ecb(void *context, struct cb_message *m)
{
	return update(*(EVP_CIPHER_CTX **)context, m->out, m->in, m->size_bytes) ? 0 : FAILED;
}

static int with_iv(void *context, struct cb_message *m)
{
	EVP_CIPHER_CTX *evp = *(EVP_CIPHER_CTX **)context;
	bool done = (!m->first || start(evp, m)) && update(evp, m->out, m->in, m->size_bytes) &&
		    (!m->last || finish(evp, m));

	return done ? 0 : FAILED;
}

static int aead(void *context, struct cb_message *m)
{
	EVP_CIPHER_CTX *evp = *(EVP_CIPHER_CTX **)context;
	bool done = (!m->first || (start(evp, m) && add_header(evp, m))) &&
		    update(evp, m->out, m->in, m->size_bytes);

	if (done && m->last) {
		done = m->direction == CB_ENCRYPT ? take_tag(evp, m)
						  : give_tag(evp, m) && finish(evp, m);
	}
	return done ? 0 : FAILED;
}

/* EVP takes a CCM message in one call, and that call checks the tag. */
static int ccm(void *context, struct cb_message *m)
{
	EVP_CIPHER_CTX *evp = *(EVP_CIPHER_CTX **)context;
	bool encrypts = m->direction == CB_ENCRYPT;
	bool done = (encrypts || give_tag(evp, m)) && start(evp, m) &&
		    update(evp, NULL, NULL, m->size_bytes) && add_header(evp, m) &&
		    update(evp, m->out, m->in, m->size_bytes) && (!encrypts || take_tag(evp, m));

	return done ? 0 : FAILED;
}

#define CALLS(init_, crypt_, flags_)                                                               \
	.flags = flags_, .alignment_bytes = 1, .context_bytes = sizeof(EVP_CIPHER_CTX *),          \
	.init = init_, .prepare = prepare, .setkey = setkey, .crypt = crypt_, .release = release

CB_OFFER(openssl, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(init, aead, CB_STREAMS));
CB_OFFER(openssl, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(init, ccm, 0));

CB_OFFER(openssl, ARIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, ARIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, ARIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, ARIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, ARIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, ARIA, GCM, CB_ANY_KEY, CB_BOTH, CALLS(init, aead, CB_STREAMS));
CB_OFFER(openssl, ARIA, CCM, CB_ANY_KEY, CB_BOTH, CALLS(init, ccm, 0));

CB_OFFER(openssl, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, CAMELLIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));

CB_OFFER(openssl, SM4, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, SM4, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, SM4, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, SM4, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, SM4, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));

CB_OFFER(openssl, SEED, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, SEED, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, SEED, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, SEED, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));

CB_OFFER(openssl, DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));

CB_OFFER(openssl, 3DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, 3DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, 3DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));

CB_OFFER(openssl, BLOWFISH, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init, ecb, 0));
CB_OFFER(openssl, BLOWFISH, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, BLOWFISH, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));
CB_OFFER(openssl, BLOWFISH, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init, with_iv, CB_STREAMS));

CB_OFFER(openssl, CHACHA20, POLY1305, CB_256, CB_BOTH, CALLS(init, aead, CB_STREAMS));

CB_OFFER(openssl_soft, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft, ecb, 0));
CB_OFFER(openssl_soft, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init_soft, with_iv, CB_STREAMS));
CB_OFFER(openssl_soft, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init_soft, with_iv, CB_STREAMS));
CB_OFFER(openssl_soft, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft, with_iv, CB_STREAMS));
CB_OFFER(openssl_soft, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft, with_iv, CB_STREAMS));
CB_OFFER(openssl_soft, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft, aead, CB_STREAMS));
CB_OFFER(openssl_soft, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft, ccm, 0));
