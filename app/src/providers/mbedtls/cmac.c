/* Mbed TLS 3.6's CMAC. */

#include "cmac_calls.h"

CB_OFFER(mbedtls, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CONTEXT, .flags = CB_STREAMS,
	 .setkey = cmac_setkey, .digest = cmac_digest, .release = cmac_release);
