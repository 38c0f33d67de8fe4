/* The library as this build has it, for the results. */

#ifndef CIPHERBENCH_MBEDTLS_SETTINGS_H_
#define CIPHERBENCH_MBEDTLS_SETTINGS_H_

#include <cipherbench/provider.h>
#include <mbedtls/build_info.h>

#if defined(CB_MBEDTLS_HW)
#define AES_TABLE_PLACE "AES on the engine"
#elif defined(MBEDTLS_AES_ROM_TABLES)
#define AES_TABLE_PLACE "AES tables in flash"
#else
#define AES_TABLE_PLACE "AES tables in RAM"
#endif

#ifdef MBEDTLS_AES_FEWER_TABLES
#define AES_TABLE_COUNT ", fewer tables"
#else
#define AES_TABLE_COUNT ""
#endif

#ifdef MBEDTLS_AES_ONLY_128_BIT_KEY_LENGTH
#define AES_KEYS ", AES-128 only"
#else
#define AES_KEYS ""
#endif

#ifdef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
#define WAYS ", no block decryption"
#else
#define WAYS ""
#endif

#ifdef MBEDTLS_CAMELLIA_SMALL_MEMORY
#define CAMELLIA_TABLES ", small Camellia"
#else
#define CAMELLIA_TABLES ""
#endif

#ifdef MBEDTLS_GCM_LARGE_TABLE
#define GCM_CODE ", 8-bit GCM table"
#else
#define GCM_CODE ", 4-bit GCM table"
#endif

/* Under GCM and CCM. */
#if defined(CIPHERBENCH_CIPHER_LAYER) || MBEDTLS_VERSION_MAJOR >= 4
#define CIPHER_LAYER ", cipher layer"
#else
#define CIPHER_LAYER ""
#endif

#ifdef MBEDTLS_SHA256_SMALLER
#define SHA256_CODE ", small SHA-256"
#else
#define SHA256_CODE ""
#endif

#ifdef MBEDTLS_SHA512_SMALLER
#define SHA512_CODE ", small SHA-512"
#else
#define SHA512_CODE ""
#endif

#if defined(CB_MBEDTLS_PSA)
#define LIBRARY_NAME "mbedtls-psa"
#elif defined(CB_MBEDTLS_HW)
#define LIBRARY_NAME "mbedtls-hw"
#else
#define LIBRARY_NAME "mbedtls"
#endif

CB_LIBRARY(LIBRARY_NAME, MBEDTLS_VERSION_STRING,
	   AES_TABLE_PLACE AES_TABLE_COUNT AES_KEYS WAYS CAMELLIA_TABLES GCM_CODE CIPHER_LAYER
		   SHA256_CODE SHA512_CODE);

#endif
