/* The system's OpenSSL 3: its version, and how each case starts it. */

#ifndef CIPHERBENCH_OPENSSL_START_H_
#define CIPHERBENCH_OPENSSL_START_H_

#include <inttypes.h>
#include <stdio.h>

#include <openssl/crypto.h>
#include <openssl/provider.h>

#include <cipherbench/provider.h>

#include "ports/desktop/twins.h"

#define FAILED     (-1)
#define X86_AES_NI (1ULL << 57)
#define ARM_AES    (1ULL << 2)

static char version[32];

CB_LIBRARY("openssl", version, "EVP; -soft by OPENSSL_ia32cap or OPENSSL_armcap");

/* The shared library may be newer than its headers. */
__attribute__((constructor)) static void read_version(void)
{
	snprintf(version, sizeof(version), "%s", OpenSSL_version(OPENSSL_VERSION_STRING));
}

static inline int init(void)
{
	static OSSL_PROVIDER *legacy;

	if (legacy == NULL) {
		legacy = OSSL_PROVIDER_try_load(NULL, "legacy", 1);
	}
	return cb_unless_soft();
}

/* Takes OpenSSL's own word that the switch worked. */
static inline int init_soft(void)
{
	const char *settings = OPENSSL_info(OPENSSL_INFO_CPU_SETTINGS);
	uint64_t features;

	if (!cb_process_is_soft() || settings == NULL) {
		return CB_UNSUPPORTED;
	}
	if (sscanf(settings, "OPENSSL_ia32cap=%" SCNx64, &features) == 1) {
		return (features & X86_AES_NI) != 0 ? FAILED : 0;
	}
	if (sscanf(settings, "OPENSSL_armcap=%" SCNx64, &features) == 1) {
		return (features & ARM_AES) != 0 ? FAILED : 0;
	}
	return CB_UNSUPPORTED;
}

#endif
