/* The init(), setkey() and encrypt() of examples/my-aes, without its offer. */

#include <cipherbench/provider.h>

#pragma push_macro("CB_LIBRARY")
#pragma push_macro("CB_OFFER")
#undef CB_LIBRARY
#undef CB_OFFER
#define CB_LIBRARY(...) struct aes
#define CB_OFFER(...)   struct aes

#include "../../examples/my-aes/my_aes.c"

#pragma pop_macro("CB_LIBRARY")
#pragma pop_macro("CB_OFFER")
