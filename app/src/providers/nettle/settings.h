/* The library as this build has it, for the results. */

#ifndef CIPHERBENCH_NETTLE_SETTINGS_H_
#define CIPHERBENCH_NETTLE_SETTINGS_H_

#include <cipherbench/provider.h>
#include <nettle/version.h>

/* The length of a digest, as an argument. Release 4 no longer takes it. */
#if NETTLE_VERSION_MAJOR >= 4
#include <string.h>
#define LENGTH(size_bytes)
#else
#define LENGTH(size_bytes) size_bytes,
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

#define EVERY_OFFER .flags = CB_STREAMS, .alignment_bytes = 1, .init = INIT

#endif
