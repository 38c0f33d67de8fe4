/* What the files of this folder share. */

#include <string.h>

#include <right.h>

CB_LIBRARY("planted messages", "", "");

#define WITH(key_call, call)                                                                       \
	.context_bytes = RIGHT_CONTEXT_BYTES, .setkey = key_call, .crypt = call,                   \
	.release = right_release
#define CALLS(call) WITH(right_setkey, call)
