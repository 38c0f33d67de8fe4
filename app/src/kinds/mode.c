/* A block cipher in a mode that only encrypts, such as CBC. */

#include "message.h"

static const struct cb_op ops[] = {
	{.name = "encrypt", .direction = CB_ENCRYPT},
	{.name = "decrypt", .direction = CB_DECRYPT},
	{.name = "setkey-encrypt", .direction = CB_ENCRYPT, .setkey = true},
	{.name = "setkey-decrypt", .direction = CB_DECRYPT, .setkey = true},
	{0},
};

const struct cb_kind cb_kind_mode = {
	.ops = ops,
	.has_messages = true,
	.run = cb_message_run,
	.again = cb_message_again,
};
