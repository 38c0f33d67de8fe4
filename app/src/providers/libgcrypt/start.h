/* The system's Libgcrypt: its version, and how a -soft case starts it. */

#ifndef CIPHERBENCH_LIBGCRYPT_START_H_
#define CIPHERBENCH_LIBGCRYPT_START_H_

#include <gcrypt.h>

#include <cipherbench/provider.h>

#include "ports/desktop/twins.h"

#define FAILED (-1)

extern char libgcrypt_version[32];

CB_LIBRARY("libgcrypt", libgcrypt_version, "no secure memory; -soft by GCRYCTL_DISABLE_HWF");

int init_soft(void);

#endif
