/* The device behind Zephyr's crypto API on this board, and how its driver behaves. */

#ifndef CIPHERBENCH_ZEPHYR_DRIVER_DEVICE_H_
#define CIPHERBENCH_ZEPHYR_DRIVER_DEVICE_H_

#include <zephyr/crypto/crypto.h>
#include <zephyr/kernel.h>

#define HAS(compatible) DT_HAS_COMPAT_STATUS_OKAY(compatible)

/* The first three poll. The others may sleep until an interrupt. */
#if HAS(nordic_nrf_ecb)
#define COMPATIBLE nordic_nrf_ecb
#elif HAS(st_stm32_cryp)
#define COMPATIBLE st_stm32_cryp
#elif HAS(st_stm32_aes)
#define COMPATIBLE st_stm32_aes
#else
#define SLEEPS
#if HAS(espressif_esp32_aes)
#define COMPATIBLE espressif_esp32_aes
#elif HAS(nxp_mcux_dcp)
#define COMPATIBLE nxp_mcux_dcp
#elif HAS(silabs_si32_aes)
#define COMPATIBLE silabs_si32_aes
#elif HAS(renesas_smartbond_crypto)
#define COMPATIBLE renesas_smartbond_crypto
#elif HAS(ti_cc23x0_aes)
#define COMPATIBLE ti_cc23x0_aes
#endif
#endif

#define ENGINE DEVICE_DT_GET(DT_COMPAT_GET_ANY_STATUS_OKAY(COMPATIBLE))

#ifdef SLEEPS
#define ENGINE_FLAGS (CB_ENGINE | CB_NEEDS_INTERRUPTS)
#else
#define ENGINE_FLAGS CB_ENGINE
#endif

#define NEEDED_CAPABILITIES (CAP_RAW_KEY | CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS)

/* DMA engines want buffers on cache lines. */
#define DMA_ALIGNMENT_BYTES 32

/* Whether cipher_begin_session() failed for want of the mode, key size or direction. */
static inline bool driver_lacks(int result)
{
	return result == -EINVAL || result == -ENOTSUP;
}

/* The drivers wait on semaphores, and so does the lock round them. */
static inline bool driver_may_be_called(void)
{
	return !k_is_in_isr() && !k_is_pre_kernel();
}

/* The nRF52's driver gives up when the radio aborts a block. These attempts outlast a packet. */
static inline int driver_block(struct cipher_ctx *session, struct cipher_pkt *block)
{
	uint32_t attempts = HAS(nordic_nrf_ecb) ? 65536 : 1;
	int result;

	do {
		result = cipher_block_op(session, block);
	} while (result == -EIO && --attempts > 0);
	return result;
}

#endif
