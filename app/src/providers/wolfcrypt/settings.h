/* The library as this build has it, for the results. */

#ifndef CIPHERBENCH_WOLFCRYPT_SETTINGS_H_
#define CIPHERBENCH_WOLFCRYPT_SETTINGS_H_

#include <cipherbench/provider.h>
#include <wolfssl/wolfcrypt/settings.h>
#include <wolfssl/version.h>

#if defined(WOLFSSL_ARMASM)
#define AES_CODE "Thumb-2 AES"
#elif defined(WC_AES_BITSLICED)
#define AES_CODE "bitsliced AES"
#elif defined(WOLFSSL_AES_SMALL_TABLES)
#define AES_CODE "small AES tables"
#else
#define AES_CODE "AES tables in flash"
#endif

#if defined(WOLFSSL_ARMASM) && defined(WOLFSSL_ARMASM_AES_BLOCK_INLINE)
#define AES_ROUNDS ", blocks inlined"
#elif defined(WOLFSSL_ARMASM)
#define AES_ROUNDS ""
#elif defined(WOLFSSL_AES_NO_UNROLL)
#define AES_ROUNDS ", not unrolled"
#else
#define AES_ROUNDS ""
#endif

#if defined(WOLFSSL_ARMASM)
#define AES_CACHE ""
/* On RISC-V, aes.c turns this on by itself. */
#elif defined(WOLFSSL_AES_TOUCH_LINES) || (defined(__riscv) && !defined(WC_NO_CACHE_RESISTANT))
#define AES_CACHE ", every cache line touched"
#elif defined(WC_NO_CACHE_RESISTANT)
#define AES_CACHE ", tables not prefetched"
#else
#define AES_CACHE ", tables prefetched"
#endif

#ifdef NO_AES_DECRYPT
#define AES_WAYS ", no AES decryption"
#else
#define AES_WAYS ""
#endif

#if defined(GCM_SMALL)
#define GCM_CODE ", bytewise GCM without a table"
#elif defined(GCM_TABLE)
#define GCM_CODE ", 8-bit GCM table"
#elif defined(GCM_TABLE_4BIT)
#define GCM_CODE ", 4-bit GCM table"
#elif defined(GCM_WORD32)
#define GCM_CODE ", 32-bit GCM without a table"
#else
#define GCM_CODE ", 64-bit GCM without a table"
#endif

#if defined(USE_SLOW_SHA256) || defined(WOLFSSL_ARMASM_SHA256_SMALL)
#define SHA_CODE ", small SHA-256"
#elif defined(SHA256_MANY_REGISTERS)
#define SHA_CODE ", SHA-256 in many registers"
#else
#define SHA_CODE ""
#endif

#if (defined(USE_SLOW_SHA512) || defined(USE_SLOW_SHA2)) && !defined(WOLFSSL_ARMASM)
#define SHA512_CODE ", small SHA-512"
#else
#define SHA512_CODE ""
#endif

#if defined(WOLFSSL_HMAC_COPY_HASH) && CIPHERBENCH_WOLFSSL_5_9
#define HMAC_CODE ", HMAC keeps its keyed hashes"
#else
#define HMAC_CODE ""
#endif

#ifdef WOLFSSL_ASCON_UNROLL
#define ASCON_CODE ", unrolled Ascon"
#else
#define ASCON_CODE ""
#endif

#ifdef WOLFSSL_ARMASM
#define LIBRARY_NAME "wolfcrypt-asm"
#else
#define LIBRARY_NAME "wolfcrypt"
#endif

CB_LIBRARY(LIBRARY_NAME, LIBWOLFSSL_VERSION_STRING,
	   AES_CODE AES_ROUNDS AES_CACHE AES_WAYS GCM_CODE SHA_CODE SHA512_CODE HMAC_CODE
		   ASCON_CODE);

#endif
