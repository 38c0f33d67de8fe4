/* Times AES-128-GCM on 1 KiB through the example that `tune` wrote. */

#include <cmsis_core.h>
#include <zephyr/kernel.h>

static uint8_t key[16], nonce[12], header[13], tag[16];
static uint8_t in[1024] __aligned(4), out[1024] __aligned(4);

int tuned_set_key(const uint8_t *key);
int tuned_encrypt(const uint8_t *nonce, const uint8_t *header, size_t header_bytes,
		  const uint8_t *in, uint8_t *out, size_t size, uint8_t *tag);

static int encrypt(void)
{
	return tuned_encrypt(nonce, header, sizeof(header), in, out, sizeof(in), tag);
}

int main(void)
{
	CoreDebug->DEMCR |= CoreDebug_DEMCR_TRCENA_Msk;
	DWT->CTRL |= DWT_CTRL_CYCCNTENA_Msk;

	int result = tuned_set_key(key) ?: encrypt();
	unsigned int lock = irq_lock();
	uint32_t start = DWT->CYCCNT;

	result = result ?: encrypt();

	uint32_t cycles = DWT->CYCCNT - start;

	irq_unlock(lock);
	printk("result %d cycles %u tag ", result, cycles);
	for (size_t i = 0; i < sizeof(tag); i++) {
		printk("%02x", tag[i]);
	}
	printk("\n");
	return 0;
}
