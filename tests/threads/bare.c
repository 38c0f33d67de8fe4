/* The contests on an nRF52840 with no operating system, where SysTick is the rival. */

#include <stdarg.h>
#include <stdio.h>

#include <mbedtls/aes.h>

#include "contest.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART(offset)      REGISTER(0x40002000 + (offset))

static mbedtls_aes_context context;

int tuned_set_key(const uint8_t *key)
{
	return mbedtls_aes_setkey_enc(&context, key, 128);
}

int tuned_encrypt(const uint8_t *in, uint8_t *out, size_t size)
{
	(void)size;
	return mbedtls_aes_crypt_ecb(&context, MBEDTLS_AES_ENCRYPT, in, out);
}

void report(const char *format, ...)
{
	char line[100];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	for (const char *next = line; *next != '\0'; next++) {
		UART(0x51C) = *next;
	}
}

static void tick(void)
{
	pre_empt(INTERRUPT);
}

/* Renode loads .data in place, and its RAM starts as zeros. */
void boot(void)
{
	/* With the cache, the rival is at the engine before the block that it cut into has ended.
	 */
	REGISTER(0x4001E540) = 1;
	UART(0x500) = 4;
	UART(0x008) = 1;
	check_library();
	REGISTER(0xE000E014) = 2000;
	REGISTER(0xE000E010) = 7;
	contests(INTERRUPT);
	report("done\n");
	for (;;) {
	}
}

__attribute__((section(".vectors"), used)) void *const vectors[] = {
	(void *)0x20040000,
	boot,
	[15] = tick,
};
