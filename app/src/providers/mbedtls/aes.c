/* Mbed TLS 3.6's AES. The calls are in headers, which mbedtls-hw shares. */

#include "aes_calls.h"

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
CB_OFFER(mbedtls, AES, ECB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aes_setkey, .crypt = aes_ecb, .release = aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_CBC
CB_OFFER(mbedtls, AES, CBC, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aes_setkey, .crypt = aes_cbc, .release = aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_CTR
CB_OFFER(mbedtls, AES, CTR, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aes_setkey, .crypt = aes_ctr, .release = aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_CFB
CB_OFFER(mbedtls, AES, CFB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aes_setkey, .crypt = aes_cfb, .release = aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_OFB
CB_OFFER(mbedtls, AES, OFB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS,
	 .setkey = aes_setkey, .crypt = aes_ofb, .release = aes_release);
#endif
