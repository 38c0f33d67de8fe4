#include <stdio.h>
#include <string.h>

#include "start.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The AES and carry-less multiplication instructions of each architecture. */
static const char *const hardware[] = {
	"intel-aesni", "intel-pclmul", "intel-vaes-vpclmul", "padlock-aes",
	"arm-aes",     "arm-pmull",    "ppc-vcrypto",        "s390x-msa",
};

char libgcrypt_version[32];

/* Features can only be disabled before the version check, which initialises the library. */
__attribute__((constructor)) static void start_library(void)
{
	for (size_t i = 0; i < COUNT(hardware) && cb_process_is_soft(); i++) {
		/* It refuses the names of other architectures. */
		gcry_control(GCRYCTL_DISABLE_HWF, hardware[i], NULL);
	}
	snprintf(libgcrypt_version, sizeof(libgcrypt_version), "%s", gcry_check_version(NULL));
	gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
	gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
}

/* Takes Libgcrypt's own word that the switch worked. */
int init_soft(void)
{
	if (!cb_process_is_soft()) {
		return CB_UNSUPPORTED;
	}

	char *in_use = gcry_get_config(0, "hwflist");
	bool off = in_use != NULL;

	for (size_t i = 0; i < COUNT(hardware) && off; i++) {
		off = strstr(in_use, hardware[i]) == NULL;
	}
	gcry_free(in_use);
	return off ? 0 : FAILED;
}
