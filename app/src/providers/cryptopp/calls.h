/* Crypto++ behind functions that C can put in an offer. None lets an exception out. */

#ifndef CIPHERBENCH_CRYPTOPP_CALLS_H_
#define CIPHERBENCH_CRYPTOPP_CALLS_H_

#include <cipherbench/provider.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Crypto++ allocates parts of its objects in any case, so the objects are on the heap too. */
struct cryptopp_context {
	void *cipher;
	void *mode;
	void *authenticated;
	void *digest;
};

extern char cryptopp_version[];

int cryptopp_init_soft(void);
int cryptopp_setkey(void *context, const struct cb_key *key);
int cryptopp_crypt(void *context, struct cb_message *message);
int cryptopp_digest(void *context, struct cb_message *message);
int cryptopp_hkdf(void *context, struct cb_derivation *derivation);
void cryptopp_release(void *context);

#ifdef __cplusplus
}
#endif

#endif
