/* A MAC, and a hash: a message goes in, and only its digest comes out. */

#include "message.h"

static const struct cb_op mac_ops[] = {
	{.name = "digest", .direction = CB_DIGEST},
	{.name = "setkey-digest", .direction = CB_DIGEST, .setkey = true},
	{0},
};

const struct cb_kind cb_kind_mac = {
	.ops = mac_ops,
	.has_messages = true,
	.run = cb_message_run,
	.again = cb_message_again,
};

static const struct cb_op hash_ops[] = {
	{.name = "digest", .direction = CB_DIGEST},
	{0},
};

const struct cb_kind cb_kind_hash = {
	.ops = hash_ops,
	.needs_no_setkey = true,
	.has_messages = true,
	.run = cb_message_run,
};
