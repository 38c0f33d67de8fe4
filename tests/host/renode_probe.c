/* Firmware for the platform and engine tests: it reads and writes registers on command. */
#include <stdint.h>

#define REG(address) (*(volatile uint32_t *)(address))
#define BOOTS        REG(0x20004000)
#define DMA_BYTE     0x20004004

#if defined(nrf52840) || defined(nrf52840_dma)
#define UART(offset) REG(0x40002000 + (offset))

static void await(uint32_t event)
{
	while (!UART(event)) {
	}
	UART(event) = 0;
}
#endif

#if defined(nrf52840)
static void open_uart(void)
{
	UART(0x500) = 4;
	UART(0x000) = UART(0x008) = 1;
}

static uint8_t get(void)
{
	await(0x108);
	return UART(0x518);
}

static void put(uint8_t byte)
{
	UART(0x51C) = byte;
	await(0x11C);
}
#elif defined(nrf52840_dma)
static void open_uart(void)
{
	UART(0x500) = 8;
	UART(0x534) = UART(0x544) = DMA_BYTE;
	UART(0x538) = UART(0x548) = 1;
}

static uint8_t get(void)
{
	UART(0x000) = 1;
	await(0x110);
	return REG(DMA_BYTE);
}

static void put(uint8_t byte)
{
	REG(DMA_BYTE) = byte;
	UART(0x008) = 1;
	await(0x120);
}
#else
#if defined(stm32f439)
enum {
	STATUS = 0x40004800,
	IN = 0x40004804,
	OUT = IN,
	CONTROL = 0x4000480C,
	ON = 0x200C
};
#elif defined(stm32u5a5)
enum {
	STATUS = 0x4001381C,
	IN = 0x40013824,
	OUT = IN + 4,
	CONTROL = 0x40013800,
	ON = 0xD
};
#else
enum {
	STATUS = 0x4000441C,
	IN = 0x40004424,
	OUT = IN + 4,
	CONTROL = 0x40004400,
	ON = 0xD
};
#endif

static void open_uart(void)
{
	REG(CONTROL) = ON;
}

static uint8_t get(void)
{
	while (!(REG(STATUS) & 0x20)) {
	}
	return REG(IN);
}

static void put(uint8_t byte)
{
	REG(OUT) = byte;
}
#endif

static uint32_t get_word(void)
{
	uint32_t word = 0;

	for (int shift = 0; shift < 32; shift += 8) {
		word |= (uint32_t)get() << shift;
	}
	return word;
}

static void put_line(uint32_t word)
{
	for (int shift = 0; shift < 32; shift += 8) {
		put(word >> shift);
	}
	put('\n');
}

void boot(void)
{
	open_uart();
	put_line(++BOOTS);
	for (;;) {
		uint8_t command = get();
		uint32_t operand = get_word();

		if (command == 'r') {
			put_line(REG(operand));
		} else if (command == 'w') {
			REG(operand) = get_word();
		} else if (command == 'h') {
			REG(operand) = get_word();
			for (;;) {
			}
		} else if (command == 'j') {
			((void (*)(void))operand)();
		} else {
			put_line(operand);
		}
	}
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
	(void (*)(void))0x20002000,
	boot,
};
