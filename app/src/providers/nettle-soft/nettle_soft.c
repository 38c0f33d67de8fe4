/* The system's Nettle, in the process that has its AES instructions turned off. */

#define CB_NETTLE_SOFT
#include "../nettle/nettle.c"

CB_OFFER(nettle_soft, AES, ECB, CB_ANY_KEY, CB_BOTH, EITHER(aes, aes256, ecb));
CB_OFFER(nettle_soft, AES, CBC, CB_ANY_KEY, CB_BOTH, EITHER(aes, aes256, aes_cbc));
CB_OFFER(nettle_soft, AES, CTR, CB_ANY_KEY, CB_BOTH, FORWARD(aes, aes256, ctr));
CB_OFFER(nettle_soft, AES, CFB, CB_ANY_KEY, CB_BOTH, FORWARD(aes, aes256, cfb));
CB_OFFER(nettle_soft, AES, GCM, CB_ANY_KEY, CB_BOTH, GCM_CALLS(aes, aes256));
CB_OFFER(nettle_soft, AES, CCM, CB_ANY_KEY, CB_BOTH, CCM_CALLS(aes, aes256));
CB_OFFER(nettle_soft, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CALLS);
