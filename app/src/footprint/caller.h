/*
 * The least that an application does to use one case: set a key, handle one whole message, and let
 * go. The host reads this after a provider's own C file, with CB_FOOTPRINT defined.
 */

#ifndef CIPHERBENCH_CALLER_H_
#define CIPHERBENCH_CALLER_H_

#include <cipherbench/provider.h>

/*
 * Flattening inlines the provider's functions, so the constants below remove its other direction,
 * its other key sizes and its streaming. What is left is the library's calls. A provider that holds
 * the cipher itself would have its rounds copied, so it is only called.
 */
#ifdef CB_CALLER_FLATTENS
#define CB_CALLER_ATTRIBUTES __attribute__((flatten))
#else
#define CB_CALLER_ATTRIBUTES
#endif

/* The context and the buffers are the application's, so they come from outside. */
#define CB_CALLER(name, offer, cipher_, mode_, direction_, key_bytes, iv_bytes_, aad_bytes_,       \
		  tag_bytes_)                                                                      \
	CB_C_LINKAGE CB_CALLER_ATTRIBUTES int name(void *context, const uint8_t *secret,           \
						   uint8_t *packet, size_t size)                   \
	{                                                                                          \
		const struct cb_key key = {                                                        \
			.bytes = secret,                                                           \
			.size_bytes = key_bytes,                                                   \
			.cipher = cipher_,                                                         \
			.mode = mode_,                                                             \
			.direction = direction_,                                                   \
			.tag_bytes = tag_bytes_,                                                   \
			.nonce_bytes = iv_bytes_,                                                  \
		};                                                                                 \
		struct cb_message message = {                                                      \
			.in = packet + 32,                                                         \
			.out = packet + size,                                                      \
			.size_bytes = size,                                                        \
			.direction = direction_,                                                   \
			.iv = packet + 16,                                                         \
			.iv_bytes = iv_bytes_,                                                     \
			.aad = packet,                                                             \
			.aad_bytes = aad_bytes_,                                                   \
			.tag = packet,                                                             \
			.tag_bytes = tag_bytes_,                                                   \
			.total_bytes = size,                                                       \
			.first = true,                                                             \
			.last = true,                                                              \
		};                                                                                 \
                                                                                                   \
		if (offer.init != NULL) {                                                          \
			offer.init();                                                              \
		}                                                                                  \
		if (offer.setkey != NULL) {                                                        \
			offer.setkey(context, &key);                                               \
		}                                                                                  \
                                                                                                   \
		int result = offer.crypt(context, &message);                                       \
                                                                                                   \
		if (offer.release != NULL) {                                                       \
			offer.release(context);                                                    \
		}                                                                                  \
		return result;                                                                     \
	}

#endif
