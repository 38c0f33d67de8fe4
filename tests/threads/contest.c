#include "contest.h"

#include <stdbool.h>
#include <string.h>

#define PRE_EMPTIONS 200

enum outcome {
	RIGHT,
	WRONG,
	REFUSED,
};

typedef enum outcome (*user)(void);

/* FIPS 197, appendix C. */
#define KEY                                                                                        \
	"\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f"                         \
	"\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"
#define PLAIN      "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff"
#define SEALED_128 "\x69\xc4\xe0\xd8\x6a\x7b\x04\x30\xd8\xcd\xb7\x80\x70\xb4\xc5\x5a"
#define SEALED_192 "\xdd\xa9\x7c\xa4\x86\x4c\xdf\xe0\x6e\xaf\x70\xa0\xec\x0d\x71\x91"
#define SEALED_256 "\x8e\xa2\xb7\xca\x51\x67\x45\xbf\xea\xfc\x49\x90\x4b\x49\x60\x89"
/* A block of zeros, under that key and under a key of zeros. */
#define ZEROS_KEYED "\xc6\xa1\x3b\x37\x87\x8f\x5b\x82\x6f\x4f\x81\x62\xa1\xc8\xd8\x79"
#define ZEROS_ZEROS "\x66\xe9\x4b\xd4\xef\x8a\x2c\x3b\x88\x4c\xfa\x59\xca\x34\x2b\x2e"
#define BYTES(text) ((const uint8_t *)(text))

static const uint8_t zeros[16] __attribute__((aligned(4)));
static const uint8_t plain[17] __attribute__((aligned(4))) = PLAIN;

static enum outcome judged(int status, const void *out, const void *expected)
{
	return status != 0 ? REFUSED : memcmp(out, expected, 16) != 0 ? WRONG : RIGHT;
}

static enum outcome through_the_example(const uint8_t *in, const char *expected)
{
	uint32_t out[4];

	out[0] = 0;
	return judged(tuned_encrypt(in, (uint8_t *)out, 16), out, expected);
}

static enum outcome example(void)
{
	return through_the_example(plain, SEALED_128);
}

static enum outcome same_key(void)
{
	return through_the_example(zeros, ZEROS_KEYED);
}

#ifdef WITH_MBEDTLS
#include <mbedtls/aes.h>

static enum outcome crypted(const void *key, unsigned int bits, int way, const void *in,
			    const void *expected)
{
	mbedtls_aes_context context;
	uint8_t block[16];

	mbedtls_aes_init(&context);
	memcpy(block, in, 16);

	int status = way == MBEDTLS_AES_ENCRYPT ? mbedtls_aes_setkey_enc(&context, key, bits)
						: mbedtls_aes_setkey_dec(&context, key, bits);

	return judged(status ?: mbedtls_aes_crypt_ecb(&context, way, block, block), block,
		      expected);
}

static mbedtls_aes_context own;

static enum outcome own_key(void)
{
	uint8_t out[16];

	out[0] = 0;
	return judged(mbedtls_aes_crypt_ecb(&own, MBEDTLS_AES_ENCRYPT, zeros, out), out,
		      ZEROS_ZEROS);
}

static enum outcome new_key(void)
{
	return crypted(zeros, 128, MBEDTLS_AES_ENCRYPT, zeros, ZEROS_ZEROS);
}

/* The copy lands on the context whose key the engine had last. */
static enum outcome copied(void)
{
	mbedtls_aes_context first, second;
	uint8_t out[16];

	mbedtls_aes_init(&first);
	mbedtls_aes_init(&second);

	int status = mbedtls_aes_setkey_enc(&first, zeros, 128)
			     ?: mbedtls_aes_setkey_enc(&second, BYTES(KEY), 128);

	second = first;
	status = status ?: mbedtls_aes_crypt_ecb(&second, MBEDTLS_AES_ENCRYPT, zeros, out);
	return judged(status, out, ZEROS_ZEROS);
}

void check_library(void)
{
	static const char *const sealed[] = {SEALED_128, SEALED_192, SEALED_256};

	for (unsigned int i = 0, bits = 128; bits <= 256; i++, bits += 64) {
		report("library encrypt-%u %d\n", bits,
		       crypted(KEY, bits, MBEDTLS_AES_ENCRYPT, PLAIN, sealed[i]));
		report("library decrypt-%u %d\n", bits,
		       crypted(KEY, bits, MBEDTLS_AES_DECRYPT, sealed[i], PLAIN));
	}
	report("library copy %d\n", copied());
	report("library bad-size %d\n",
	       crypted(KEY, 64, MBEDTLS_AES_ENCRYPT, PLAIN, PLAIN) != REFUSED);
}
#else
void check_library(void)
{
}
#endif

#ifndef __ZEPHYR__
#define ECB(offset) (*(volatile uint32_t *)(0x4000E000 + (offset)))

/* Uses the nRF52's engine with no lock, and gives up at an abort, as Zephyr's driver does. */
static enum outcome unlocked(uint32_t data[12], const char *expected)
{
	data[8] = 0;
	ECB(0x504) = (uintptr_t)data;
	ECB(0x100) = 0;
	ECB(0x104) = 0;
	__asm__ volatile("" ::: "memory");
	ECB(0x000) = 1;
	while (ECB(0x100) == 0 && ECB(0x104) == 0) {
	}
	__asm__ volatile("" ::: "memory");
	return judged(ECB(0x104), &data[8], expected);
}

static enum outcome stranger(void)
{
	static uint32_t data[12] = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c};

	return unlocked(data, ZEROS_KEYED);
}

static enum outcome other_stranger(void)
{
	static uint32_t data[12];

	return unlocked(data, ZEROS_ZEROS);
}
#endif

static volatile enum rival awaited;
static volatile user second;
static volatile unsigned int tally[2][3], pre_emptions;

void pre_empt(enum rival rival)
{
	if (rival == awaited) {
		tally[1][second()]++;
		pre_emptions++;
	}
}

static void contest(enum rival rival, const char *name, user first_user, user second_user)
{
	static uint32_t random = 1;

	memset((void *)tally, 0, sizeof(tally));
	pre_emptions = 0;
	second = second_user;
	awaited = rival;
	while (pre_emptions < PRE_EMPTIONS) {
		/* The pause moves the place at which the rival strikes. */
		random = random * 1664525 + 1013904223;
		for (volatile uint32_t pause = random >> 28; pause > 0; pause--) {
		}
		tally[0][first_user()]++;
	}
	awaited = NOBODY;
	report("%s %s %u %u %u %u %u %u\n", rival == THREAD ? "thread" : "interrupt", name,
	       tally[0][RIGHT], tally[0][WRONG], tally[0][REFUSED], tally[1][RIGHT],
	       tally[1][WRONG], tally[1][REFUSED]);
}

#define CONTEST(first, second) contest(rival, #first "/" #second, first, second)

void contests(enum rival rival)
{
	(void)tuned_set_key(BYTES(KEY));
	CONTEST(example, same_key);
#ifdef WITH_MBEDTLS
	(void)mbedtls_aes_setkey_enc(&own, zeros, 128);
	CONTEST(example, own_key);
	CONTEST(new_key, example);
	CONTEST(example, new_key);
#endif
#ifndef __ZEPHYR__
	CONTEST(example, stranger);
	CONTEST(stranger, example);
	CONTEST(stranger, other_stranger);
#endif
}
