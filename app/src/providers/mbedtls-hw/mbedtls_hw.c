/* Mbed TLS 3.6's own modes, with the chip's engine in the place of its AES block function. */

#include "../mbedtls/aead_calls.h"
#include "../mbedtls/aes_calls.h"
#include "../mbedtls/cmac_calls.h"
#include "engine.h"

/* A key that the engine lacks would work in software, at software's speed. */
static int on_the_engine(const struct cb_key *key)
{
	return engine_lacks(key->size_bytes * 8, cb_needs_inverse(key)) ? CB_UNSUPPORTED : 0;
}

static int hw_aes_setkey(void *context, const struct cb_key *key)
{
	return aes_setkey(context, key) ?: on_the_engine(key);
}

static void hw_aes_release(void *context)
{
	engine_release();
	aes_release(context);
}

#ifndef MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
CB_OFFER(mbedtls_hw, AES, ECB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS | ENGINE_FLAGS,
	 .setkey = hw_aes_setkey, .crypt = aes_ecb, .release = hw_aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_CBC
CB_OFFER(mbedtls_hw, AES, CBC, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS | ENGINE_FLAGS,
	 .setkey = hw_aes_setkey, .crypt = aes_cbc, .release = hw_aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_CTR
CB_OFFER(mbedtls_hw, AES, CTR, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS | ENGINE_FLAGS,
	 .setkey = hw_aes_setkey, .crypt = aes_ctr, .release = hw_aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_CFB
CB_OFFER(mbedtls_hw, AES, CFB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS | ENGINE_FLAGS,
	 .setkey = hw_aes_setkey, .crypt = aes_cfb, .release = hw_aes_release);
#endif
#ifdef MBEDTLS_CIPHER_MODE_OFB
CB_OFFER(mbedtls_hw, AES, OFB, CB_ANY_KEY, CB_BOTH, AES_CONTEXT, .flags = CB_STREAMS | ENGINE_FLAGS,
	 .setkey = hw_aes_setkey, .crypt = aes_ofb, .release = hw_aes_release);
#endif

static int hw_gcm_setkey(void *context, const struct cb_key *key)
{
	return gcm_setkey(context, key) ?: on_the_engine(key);
}

static void hw_gcm_release(void *context)
{
	engine_release();
	gcm_release(context);
}

CB_OFFER(mbedtls_hw, AES, GCM, CB_ANY_KEY, CB_BOTH, GCM_CONTEXT, .flags = CB_STREAMS | ENGINE_FLAGS,
	 .setkey = hw_gcm_setkey, .crypt = gcm_crypt, .release = hw_gcm_release);

static int hw_ccm_setkey(void *context, const struct cb_key *key)
{
	return ccm_setkey(context, key) ?: on_the_engine(key);
}

static void hw_ccm_release(void *context)
{
	engine_release();
	ccm_release(context);
}

CB_OFFER(mbedtls_hw, AES, CCM, CB_ANY_KEY, CB_BOTH, CCM_CONTEXT, .flags = CB_STREAMS | ENGINE_FLAGS,
	 .setkey = hw_ccm_setkey, .crypt = ccm_crypt, .release = hw_ccm_release);

static int hw_cmac_setkey(void *context, const struct cb_key *key)
{
	return cmac_setkey(context, key) ?: on_the_engine(key);
}

static void hw_cmac_release(void *context)
{
	engine_release();
	cmac_release(context);
}

CB_OFFER(mbedtls_hw, AES, CMAC, CB_ANY_KEY, CB_DIGEST, CMAC_CONTEXT,
	 .flags = CB_STREAMS | ENGINE_FLAGS, .setkey = hw_cmac_setkey, .digest = cmac_digest,
	 .release = hw_cmac_release);
