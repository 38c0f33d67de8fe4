/* LibTomCrypt's modes take any cipher, by its place in the table where it was registered. */

#ifndef CIPHERBENCH_LIBTOMCRYPT_CIPHERS_H_
#define CIPHERBENCH_LIBTOMCRYPT_CIPHERS_H_

#include "settings.h"

#define USUAL_ROUNDS 0

/* tomcrypt.h declares only those that the build has. */
extern const struct ltc_cipher_descriptor aes_desc, aes_enc_desc, blowfish_desc, camellia_desc,
	des_desc, des3_desc, kseed_desc, twofish_desc;

static int cipher;

static inline int use_aes(void)
{
#ifdef ENCRYPT_ONLY
	return (cipher = register_cipher(&aes_enc_desc)) < 0;
#else
	return (cipher = register_cipher(&aes_desc)) < 0;
#endif
}

static inline int use_camellia(void)
{
	return (cipher = register_cipher(&camellia_desc)) < 0;
}

static inline int use_seed(void)
{
	return (cipher = register_cipher(&kseed_desc)) < 0;
}

static inline int use_twofish(void)
{
	return (cipher = register_cipher(&twofish_desc)) < 0;
}

static inline int use_blowfish(void)
{
	return (cipher = register_cipher(&blowfish_desc)) < 0;
}

static inline int use_des(void)
{
	return (cipher = register_cipher(&des_desc)) < 0;
}

static inline int use_3des(void)
{
	return (cipher = register_cipher(&des3_desc)) < 0;
}

#endif
