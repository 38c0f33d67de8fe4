/* Calls a provider on bytes that the host sends, and sends back what it wrote. */

#ifndef CIPHERBENCH_EXCHANGE_H_
#define CIPHERBENCH_EXCHANGE_H_

#include "kind.h"

/* Takes "PART OFFSET HEX". Returns false, and may have stored some, if that is not what it is. */
bool cb_exchange_give(const char *text);

/* Sets the key that was given, makes one untimed call on the other parts, and reports it. */
void cb_exchange_call(uint32_t run, const char *id, struct cb_shape shape, size_t size_bytes);

#endif
