/* The nRF52's ECB engine: AES-128, encryption only, one block at a time. */

#ifndef CIPHERBENCH_NRF_ECB_REGISTERS_H_
#define CIPHERBENCH_NRF_ECB_REGISTERS_H_

#include <stdbool.h>
#include <stdint.h>

#define ECB(offset)     (*(volatile uint32_t *)(0x4000E000 + (offset)))
#define TASKS_STARTECB  ECB(0x000)
#define EVENTS_ENDECB   ECB(0x100)
#define EVENTS_ERRORECB ECB(0x104)
/* Zephyr's driver sets this once, at boot, so whoever changes it has to put it back. */
#define ECBDATAPTR ECB(0x504)

#define BARRIER() __asm__ volatile("" ::: "memory")

/* EasyDMA reads the first two and writes the third. */
struct ecb_data {
	uint32_t key[4];
	uint32_t cleartext[4];
	uint32_t ciphertext[4];
};

/* Encrypts the block at ECBDATAPTR. The radio's CCM and AAR share the AES core, and can abort it.
 */
static inline bool ecb_run(void)
{
	BARRIER();
	EVENTS_ENDECB = 0;
	EVENTS_ERRORECB = 0;
	TASKS_STARTECB = 1;
	while (EVENTS_ENDECB == 0) {
		if (EVENTS_ERRORECB != 0) {
			return false;
		}
	}
	BARRIER();
	return true;
}

#endif
