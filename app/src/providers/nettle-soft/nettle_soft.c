/* The system's Nettle, in the process that has its AES instructions turned off. */

#define CB_NETTLE_SOFT
#include "../nettle/aes.c"

CB_OFFER(nettle_soft, AES, ECB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ecb);
CB_OFFER(nettle_soft, AES, CBC, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct aes_cbc), .setkey = aes_cbc_setkey, .crypt = aes_cbc);
CB_OFFER(nettle_soft, AES, CTR, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = ctr);
CB_OFFER(nettle_soft, AES, CFB, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct cipher), .setkey = setkey, .crypt = cfb);
CB_OFFER(nettle_soft, AES, GCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct gcm), .setkey = gcm_setkey, .crypt = gcm);
CB_OFFER(nettle_soft, AES, CCM, CB_ANY_KEY, CB_BOTH, EVERY_OFFER,
	 .context_bytes = sizeof(struct ccm), .setkey = setkey, .crypt = ccm);
CB_OFFER(nettle_soft, AES, CMAC, CB_ANY_KEY, CB_DIGEST, EVERY_OFFER,
	 .context_bytes = sizeof(struct cmac), .setkey = cmac_setkey, .digest = cmac);
