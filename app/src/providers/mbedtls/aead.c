/* Mbed TLS 3.6's GCM and CCM. */

#include "aead_calls.h"

CB_OFFER(mbedtls, AES, GCM, CB_ANY_KEY, CB_BOTH, GCM_CONTEXT, .flags = CB_STREAMS,
	 .setkey = gcm_setkey, .crypt = gcm_crypt, .release = gcm_release);
CB_OFFER(mbedtls, CAMELLIA, GCM, CB_ANY_KEY, CB_BOTH, GCM_CONTEXT, .flags = CB_STREAMS,
	 .setkey = gcm_setkey, .crypt = gcm_crypt, .release = gcm_release);
CB_OFFER(mbedtls, ARIA, GCM, CB_ANY_KEY, CB_BOTH, GCM_CONTEXT, .flags = CB_STREAMS,
	 .setkey = gcm_setkey, .crypt = gcm_crypt, .release = gcm_release);
CB_OFFER(mbedtls, AES, CCM, CB_ANY_KEY, CB_BOTH, CCM_CONTEXT, .flags = CB_STREAMS,
	 .setkey = ccm_setkey, .crypt = ccm_crypt, .release = ccm_release);
CB_OFFER(mbedtls, CAMELLIA, CCM, CB_ANY_KEY, CB_BOTH, CCM_CONTEXT, .flags = CB_STREAMS,
	 .setkey = ccm_setkey, .crypt = ccm_crypt, .release = ccm_release);
CB_OFFER(mbedtls, ARIA, CCM, CB_ANY_KEY, CB_BOTH, CCM_CONTEXT, .flags = CB_STREAMS,
	 .setkey = ccm_setkey, .crypt = ccm_crypt, .release = ccm_release);
