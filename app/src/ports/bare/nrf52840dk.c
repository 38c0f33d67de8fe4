/* The nRF52840 DK. Its UART is P0.06 and P0.08 at 115,200 baud, through the debug probe. */

#include "board.h"

#define CORE_HZ 64000000

#define FICR_REVISION     CB_REGISTER(0x10000134)
#define UICR_APPROTECT    CB_REGISTER(0x10001208)
#define APPROTECT_DISABLE CB_REGISTER(0x40000558)
#define NVMC_ICACHECNF    CB_REGISTER(0x4001E540)
#define GPIO_OUTSET(pin)  CB_REGISTER(0x50000508 + (pin) / 32 * 0x300)
#define GPIO_PIN_CNF(pin) CB_REGISTER(0x50000700 + (pin) / 32 * 0x300 + (pin) % 32 * 4)
#define UART(offset)      CB_REGISTER(UART_BASE + (offset))
#define WDT(offset)       CB_REGISTER(0x40010000 + (offset))

#define FIRST_LOCKING_REVISION 5

/* Another board with this chip sets these, and includes this file. P1.00 is pin 32. */
#ifndef UART_BASE
#define UART_BASE 0x40002000
#endif
#ifndef TX_PIN
#define TX_PIN  6
#define RTS_PIN 5
#endif
#ifndef RX_PIN
#define RX_PIN 8
#endif

enum {
	UART_STARTRX = 0x000,
	UART_STARTTX = 0x008,
	UART_RXDPTR = 0x534,
	UART_RXDMAXCNT = 0x538,
	UART_TXDPTR = 0x544,
	UART_TXDMAXCNT = 0x548,
	UART_ENDRX = 0x110,
	UART_ENDTX = 0x120,
	UART_ENABLE = 0x500,
	UART_PSELTXD = 0x50C,
	UART_PSELRXD = 0x514,
	UART_BAUDRATE = 0x524,
	WDT_START = 0x000,
	WDT_CRV = 0x504,
	WDT_RREN = 0x508,
	WDT_RR0 = 0x600,
};

/* EasyDMA reads and writes these. */
static volatile uint8_t received;
static volatile char sent;

uint32_t cb_board_start(void)
{
	/*
	 * Later chips lock their debug port unless the firmware does this, as Nordic's SystemInit
	 * does (configuration 249). Only erasing the whole chip would open it again.
	 */
	if (FICR_REVISION >= FIRST_LOCKING_REVISION) {
		APPROTECT_DISABLE = UICR_APPROTECT;
	}
	NVMC_ICACHECNF = 1;
	GPIO_OUTSET(TX_PIN) = 1U << TX_PIN % 32;
	GPIO_PIN_CNF(TX_PIN) = 0x3; /* output */
	GPIO_PIN_CNF(RX_PIN) = 0xC; /* input, pulled up */
#ifdef RTS_PIN
	/* The probe decides on flow control by this pin, so it must not float. Low means ready. */
	GPIO_PIN_CNF(RTS_PIN) = 0x3; /* output, low */
#endif
	UART(UART_PSELTXD) = TX_PIN;
	UART(UART_PSELRXD) = RX_PIN;
	UART(UART_BAUDRATE) = 0x01D60000;
	UART(UART_ENABLE) = 8;
	UART(UART_TXDPTR) = (uintptr_t)&sent;
	UART(UART_TXDMAXCNT) = 1;
	UART(UART_RXDPTR) = (uintptr_t)&received;
	UART(UART_RXDMAXCNT) = 1;
	UART(UART_STARTRX) = 1;
	return CORE_HZ;
}

void cb_port_put(char c)
{
	sent = c;
	UART(UART_ENDTX) = 0;
	UART(UART_STARTTX) = 1;
	while (UART(UART_ENDTX) == 0) {
	}
}

void cb_port_flush(void)
{
}

int cb_port_get(void)
{
	if (UART(UART_ENDRX) == 0) {
		return -1;
	}

	int byte = received;

	UART(UART_ENDRX) = 0;
	UART(UART_STARTRX) = 1;
	return byte;
}

void cb_board_start_watchdog(void)
{
	WDT(WDT_CRV) = CB_DEADLINE_CYCLES * 32768 / CORE_HZ;
	WDT(WDT_RREN) = 1;
	WDT(WDT_START) = 1;
}

void cb_port_feed_watchdog(void)
{
	WDT(WDT_RR0) = 0x6E524635;
}
