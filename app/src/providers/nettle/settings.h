/* The library as this build has it, for the results. */

#ifndef CIPHERBENCH_NETTLE_SETTINGS_H_
#define CIPHERBENCH_NETTLE_SETTINGS_H_

#include <cipherbench/provider.h>
#include <nettle/version.h>

/* Ends a message with one of the digest calls. From release 4 they always write the whole digest.
 */
#if NETTLE_VERSION_MAJOR >= 4
#include <string.h>
#define DIGEST(call, size_bytes, out, ...)                                                         \
	do {                                                                                       \
		uint8_t whole[32];                                                                 \
		call(__VA_ARGS__, whole);                                                          \
		memcpy(out, whole, size_bytes);                                                    \
	} while (0)
#else
#define DIGEST(call, size_bytes, out, ...) call(__VA_ARGS__, size_bytes, out)
#endif

#ifdef CB_NETTLE_SYSTEM
#include "ports/desktop/twins.h"

CB_LIBRARY("nettle", CB_NETTLE_VERSION, "-soft by NETTLE_FAT_OVERRIDE");

#ifdef CB_NETTLE_SOFT
#define INIT cb_only_if_soft
#else
#define INIT cb_unless_soft
#endif
#else
CB_LIBRARY("nettle", CB_NETTLE_VERSION, "portable C, no assertions");

#define INIT NULL
#endif

#endif
