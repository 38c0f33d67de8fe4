/* LibTomCrypt's configuration on every port. Define LTC_SMALL_CODE and the like in EXTRA_CFLAGS. */

#include <cipherbench/narrowing.h>

/* This also leaves out LTC_GCM_TABLES, a default that adds 64 KiB to every GCM context. */
#define LTC_NOTHING
#define LTC_NO_FILE
#define LTC_NO_MATH
#define LTC_NO_PROTOTYPES
#define LTC_NO_TEST

/* A bad argument is an error code. The default prints a message and aborts. */
#ifndef ARGTYPE
#define ARGTYPE 4
#endif

/* Places for registered ciphers or hashes, at about 100 bytes of RAM each. The default is 32. */
#ifndef TAB_SIZE
#ifdef CB_NARROWED
#define TAB_SIZE 1
#else
#define TAB_SIZE 7
#endif
#endif

#if CB_WANTS(AES)
#define LTC_RIJNDAEL
#endif
#if CB_WANTS(BLOWFISH)
#define LTC_BLOWFISH
#endif
#if CB_WANTS(CAMELLIA)
#define LTC_CAMELLIA
#endif
#if CB_WANTS(DES) || CB_WANTS(3DES)
#define LTC_DES
#endif
#if CB_WANTS(SEED)
#define LTC_KSEED
#endif
#if CB_WANTS(TWOFISH)
#define LTC_TWOFISH
#endif

#if CB_WANTS(ECB)
#define LTC_ECB_MODE
#endif
#if CB_WANTS(CBC)
#define LTC_CBC_MODE
#endif
#if CB_WANTS(CTR)
#define LTC_CTR_MODE
#endif
#if CB_WANTS(CFB)
#define LTC_CFB_MODE
#endif
#if CB_WANTS(OFB)
#define LTC_OFB_MODE
#endif
#if CB_WANTS(GCM)
#define LTC_GCM_MODE
#endif
#if CB_WANTS(CCM)
#define LTC_CCM_MODE
#endif
#if CB_WANTS(CMAC)
#define LTC_OMAC
#endif

#if CB_WANTS(CHACHA20)
#define LTC_CHACHA
#define LTC_POLY1305
#define LTC_CHACHA20POLY1305_MODE
#endif
#if CB_WANTS(SHA)
#define LTC_SHA256
#endif
#if CB_WANTS(384)
#define LTC_SHA384
#endif
#if CB_WANTS(384) || CB_WANTS(512)
#define LTC_SHA512
#endif
#if CB_WANTS(HMAC) || CB_WANTS(HKDF)
#define LTC_HMAC
#define LTC_HASH_HELPERS
#endif
#if CB_WANTS(HKDF)
#define LTC_HKDF
#endif

/* aes.c then makes aes_enc_desc, without the tables for decryption. */
#if !CB_WANTS(ECB) && !CB_WANTS(CBC)
#define ENCRYPT_ONLY
#endif

/* The choice that tomcrypt_custom.h makes when it has every cipher. */
#ifdef LTC_NO_TABLES
#define LTC_TWOFISH_SMALL 1
#elif !defined(LTC_TWOFISH_TABLES)
#define LTC_TWOFISH_TABLES
#endif
