/* The library as this build has it, for the results. */

#ifndef CIPHERBENCH_LIBTOMCRYPT_SETTINGS_H_
#define CIPHERBENCH_LIBTOMCRYPT_SETTINGS_H_

#include <cipherbench/provider.h>
#include <tomcrypt.h>

#ifdef LTC_SMALL_CODE
#define CODE_SIZE "small code"
#else
#define CODE_SIZE "unrolled code"
#endif

#ifdef LTC_GCM_TABLES
#define GCM_CODE ", 64 KiB GCM table"
#else
#define GCM_CODE ", no GCM table"
#endif

#if defined(LTC_TWOFISH_ALL_TABLES)
#define TWOFISH_TABLES ", all Twofish tables"
#elif defined(LTC_TWOFISH_TABLES)
#define TWOFISH_TABLES ", Twofish tables"
#else
#define TWOFISH_TABLES ", no Twofish tables"
#endif

#ifdef LTC_TWOFISH_SMALL
#define TWOFISH_KEY ", small Twofish keys"
#else
#define TWOFISH_KEY ""
#endif

#ifdef LTC_CLEAN_STACK
#define STACK ", stack wiped"
#else
#define STACK ""
#endif

CB_LIBRARY("libtomcrypt", SCRYPT, CODE_SIZE GCM_CODE TWOFISH_TABLES TWOFISH_KEY STACK);

#endif
