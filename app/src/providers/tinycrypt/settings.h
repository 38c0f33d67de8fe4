/* What TinyCrypt's files share. */

#ifndef CIPHERBENCH_TINYCRYPT_SETTINGS_H_
#define CIPHERBENCH_TINYCRYPT_SETTINGS_H_

#include <cipherbench/provider.h>
#include <tinycrypt/constants.h>

CB_LIBRARY("tinycrypt", "0.2.8", "");

/* Its calls return 1 for success. */
static inline int outcome(int result)
{
	return result != TC_CRYPTO_SUCCESS;
}

#endif
