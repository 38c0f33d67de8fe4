/* Libgcrypt's ciphers. */

#include "start.h"

static int algorithm(const struct cb_key *key)
{
	/* For keys of 128, 192 and 256 bits. A cipher with one name has it first. */
	static const int algorithms[][3] = {
		[CB_AES] = {GCRY_CIPHER_AES128, GCRY_CIPHER_AES192, GCRY_CIPHER_AES256},
		[CB_CAMELLIA] = {GCRY_CIPHER_CAMELLIA128, GCRY_CIPHER_CAMELLIA192,
				 GCRY_CIPHER_CAMELLIA256},
		[CB_DES] = {GCRY_CIPHER_DES},
		[CB_3DES] = {GCRY_CIPHER_3DES},
#if GCRYPT_VERSION_NUMBER >= 0x010B00
		[CB_ARIA] = {GCRY_CIPHER_ARIA128, GCRY_CIPHER_ARIA192, GCRY_CIPHER_ARIA256},
#endif
		[CB_SM4] = {GCRY_CIPHER_SM4},
		[CB_SEED] = {GCRY_CIPHER_SEED},
		[CB_SERPENT] = {GCRY_CIPHER_SERPENT128, GCRY_CIPHER_SERPENT192,
				GCRY_CIPHER_SERPENT256},
		[CB_TWOFISH] = {GCRY_CIPHER_TWOFISH128, GCRY_CIPHER_NONE, GCRY_CIPHER_TWOFISH},
		[CB_BLOWFISH] = {GCRY_CIPHER_BLOWFISH},
		[CB_CHACHA20] = {GCRY_CIPHER_CHACHA20},
	};
	const int *by_size = algorithms[key->cipher];

	return by_size[by_size[2] != GCRY_CIPHER_NONE ? key->size_bytes / 8 - 2 : 0];
}

struct context {
	gcry_cipher_hd_t handle;
	enum cb_mode mode;
};

static int setkey(void *context, const struct cb_key *key)
{
	static const int modes[] = {
		[CB_ECB] = GCRY_CIPHER_MODE_ECB, [CB_CBC] = GCRY_CIPHER_MODE_CBC,
		[CB_CTR] = GCRY_CIPHER_MODE_CTR, [CB_CFB] = GCRY_CIPHER_MODE_CFB,
		[CB_OFB] = GCRY_CIPHER_MODE_OFB, [CB_GCM] = GCRY_CIPHER_MODE_GCM,
		[CB_CCM] = GCRY_CIPHER_MODE_CCM, [CB_POLY1305] = GCRY_CIPHER_MODE_POLY1305,
	};
	struct context *c = context;
	gcry_error_t error = gcry_cipher_open(&c->handle, algorithm(key), modes[key->mode], 0);

	if (error != 0) {
		return gcry_err_code(error) == GPG_ERR_CIPHER_ALGO ? CB_UNSUPPORTED : (int)error;
	}
	c->mode = key->mode;
	error = gcry_cipher_setkey(c->handle, key->bytes, key->size_bytes);
	if (error != 0) {
		gcry_cipher_close(c->handle);
	}
	return error;
}

static void release(void *context)
{
	gcry_cipher_close(((struct context *)context)->handle);
}

static gcry_error_t start(const struct context *c, const struct cb_message *m)
{
	if (c->mode == CB_CTR) {
		return gcry_cipher_setctr(c->handle, m->iv, m->iv_bytes);
	}

	gcry_error_t error = gcry_cipher_setiv(c->handle, m->iv, m->iv_bytes);

	if (error == 0 && c->mode == CB_CCM) {
		uint64_t lengths[] = {m->total_bytes, m->aad_bytes, m->tag_bytes};

		error = gcry_cipher_ctl(c->handle, GCRYCTL_SET_CCM_LENGTHS, lengths,
					sizeof(lengths));
	}
	if (error == 0 && m->aad_bytes != 0) {
		error = gcry_cipher_authenticate(c->handle, m->aad, m->aad_bytes);
	}
	return error;
}

static int crypt_piece(void *context, struct cb_message *m)
{
	const struct context *c = context;
	bool encrypts = m->direction == CB_ENCRYPT;
	gcry_error_t error = m->first && c->mode != CB_ECB ? start(c, m) : 0;

	if (error == 0) {
		error = (encrypts ? gcry_cipher_encrypt : gcry_cipher_decrypt)(
			c->handle, m->out, m->size_bytes, m->in, m->size_bytes);
	}
	if (error == 0 && m->last && m->tag_bytes != 0) {
		error = encrypts ? gcry_cipher_gettag(c->handle, m->tag, m->tag_bytes)
				 : gcry_cipher_checktag(c->handle, m->tag, m->tag_bytes);
	}
	return error;
}

#define CALLS(init_)                                                                               \
	.flags = CB_STREAMS, .alignment_bytes = 1, .context_bytes = sizeof(struct context),        \
	.init = init_, .setkey = setkey, .crypt = crypt_piece, .release = release

CB_OFFER(libgcrypt, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, CAMELLIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, ARIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, ARIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, ARIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, ARIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, ARIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, ARIA, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, ARIA, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, SM4, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SM4, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SM4, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SM4, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SM4, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SM4, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SM4, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, SEED, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SEED, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SEED, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SEED, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SEED, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SEED, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SEED, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, SERPENT, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SERPENT, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SERPENT, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SERPENT, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SERPENT, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SERPENT, GCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, SERPENT, CCM, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, TWOFISH, ECB, CB_128 | CB_256, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, TWOFISH, CBC, CB_128 | CB_256, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, TWOFISH, CTR, CB_128 | CB_256, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, TWOFISH, CFB, CB_128 | CB_256, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, TWOFISH, OFB, CB_128 | CB_256, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, TWOFISH, GCM, CB_128 | CB_256, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, TWOFISH, CCM, CB_128 | CB_256, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, DES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, 3DES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, 3DES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, 3DES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, 3DES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, 3DES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, BLOWFISH, ECB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, BLOWFISH, CBC, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, BLOWFISH, CTR, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, BLOWFISH, CFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));
CB_OFFER(libgcrypt, BLOWFISH, OFB, CB_ANY_KEY, CB_BOTH, CALLS(cb_unless_soft));

CB_OFFER(libgcrypt, CHACHA20, POLY1305, CB_256, CB_BOTH, CALLS(cb_unless_soft));

/* Camellia and SM4 borrow the AES instructions for their S-boxes, in the parallel modes. */
CB_OFFER(libgcrypt_soft, AES, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, AES, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, AES, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, AES, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, AES, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, AES, GCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, AES, CCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));

CB_OFFER(libgcrypt_soft, CAMELLIA, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, CAMELLIA, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, CAMELLIA, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, CAMELLIA, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, CAMELLIA, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));

CB_OFFER(libgcrypt_soft, SM4, ECB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, SM4, CBC, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, SM4, CTR, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, SM4, CFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, SM4, OFB, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, SM4, GCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
CB_OFFER(libgcrypt_soft, SM4, CCM, CB_ANY_KEY, CB_BOTH, CALLS(init_soft));
