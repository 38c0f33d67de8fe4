/*
 * The nRF52's ECB engine: AES-128, encryption only, one block at a time.
 *
 * Any thread or interrupt may call ecb_encrypt(). Interrupts wait for one block at most, and
 * Zephyr's zero-latency interrupts never do.
 */

#ifndef CIPHERBENCH_NRF_ECB_REGISTERS_H_
#define CIPHERBENCH_NRF_ECB_REGISTERS_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __ZEPHYR__
#include <zephyr/irq.h>
#else
static inline unsigned int irq_lock(void)
{
	unsigned int mask;

	__asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(mask)::"memory");
	return mask;
}

static inline void irq_unlock(unsigned int mask)
{
	__asm__ volatile("msr primask, %0" ::"r"(mask) : "memory");
}
#endif

#define ECB(offset)     (*(volatile uint32_t *)(0x4000E000 + (offset)))
#define TASKS_STARTECB  ECB(0x000)
#define TASKS_STOPECB   ECB(0x004)
#define EVENTS_ENDECB   ECB(0x100)
#define EVENTS_ERRORECB ECB(0x104)
#define ECBDATAPTR      ECB(0x504)

/* The radio's CCM and AAR share the AES core, and abort a block. These outlast a long packet. */
#define ECB_ATTEMPTS 65536

#define BARRIER()         __asm__ volatile("" ::: "memory")
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define ECB_INLINE        static inline __attribute__((always_inline))

/* EasyDMA reads the first two and writes the third. */
struct ecb_data {
	uint32_t key[4];
	uint32_t cleartext[4];
	uint32_t ciphertext[4];
};

/*
 * The engine as its last user left it. Zephyr's driver and Bluetooth controller take no lock, so
 * the caller may have pre-empted one of them in the middle of a block.
 */
struct ecb_state {
	uint32_t pointer;
	uint32_t ended;
	uint32_t failed;
	/* It had failed, or stopping it made it fail. */
	uint32_t unfinished;
};

/* Leaves the engine idle, with no event set. */
ECB_INLINE struct ecb_state ecb_borrow(void)
{
	struct ecb_state found = {.failed = EVENTS_ERRORECB};

	TASKS_STOPECB = 1;
	found.pointer = ECBDATAPTR;
	found.ended = EVENTS_ENDECB;
	found.unfinished = EVENTS_ERRORECB;
	if (found.ended) {
		EVENTS_ENDECB = 0;
	}
	if (RARELY(found.unfinished)) {
		EVENTS_ERRORECB = 0;
	}
	return found;
}

/* Only the engine can set an event. */
ECB_INLINE void ecb_fail(void)
{
	TASKS_STARTECB = 1;
	TASKS_STOPECB = 1;
}

/* Follows a block that ended. */
ECB_INLINE void ecb_give_back(struct ecb_state found)
{
	if (RARELY(found.unfinished) && found.failed) {
		ecb_fail();
	}
	if (!found.ended) {
		EVENTS_ENDECB = 0;
	}
	ECBDATAPTR = found.pointer;
	if (RARELY(found.unfinished) && !found.failed) {
		TASKS_STARTECB = 1;
	}
}

ECB_INLINE bool ecb_run(struct ecb_data *data)
{
	BARRIER();
	ECBDATAPTR = (uintptr_t)data;
	TASKS_STARTECB = 1;
	while (EVENTS_ENDECB == 0) {
		if (RARELY(EVENTS_ERRORECB)) {
			return false;
		}
	}
	BARRIER();
#ifdef CONFIG_ZERO_LATENCY_IRQS
	/* The Bluetooth controller may have come between, and then leaves its own event. */
	return ECBDATAPTR == (uintptr_t)data;
#else
	return true;
#endif
}

/* Encrypts a block under the key in `data`, which must be in RAM. `in` may be `out`. */
ECB_INLINE bool ecb_encrypt(struct ecb_data *data, const void *in, void *out)
{
	for (uint32_t left = ECB_ATTEMPTS; left > 0; left--) {
		unsigned int mask = irq_lock();
		struct ecb_state found = ecb_borrow();

		__builtin_memcpy(data->cleartext, in, sizeof(data->cleartext));
		if (ecb_run(data)) {
			ecb_give_back(found);
			__builtin_memcpy(out, data->ciphertext, sizeof(data->ciphertext));
			irq_unlock(mask);
			return true;
		}
		/* A user that was pre-empted finds an abort, which it must expect from the radio.
		 */
		ECBDATAPTR = (uintptr_t)data;
		ecb_fail();
		EVENTS_ENDECB = 0;
		ECBDATAPTR = found.pointer;
		irq_unlock(mask);
	}
	return false;
}

#endif
