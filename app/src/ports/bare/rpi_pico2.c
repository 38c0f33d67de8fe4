/*
 * The Raspberry Pi Pico 2, on either of its cores, at 150 MHz from its 12 MHz crystal. Its UART is
 * GP0 and GP1 at 115,200 baud. Registers are those of the RP2350 data sheet.
 */

#include "board.h"

#define CRYSTAL_MHZ 12
#define CORE_HZ     150000000
#define BAUD        115200

#define CLK_REF_CTRL     CB_REGISTER(0x40010030)
#define CLK_REF_DIV      CB_REGISTER(0x40010034)
#define CLK_REF_SELECTED CB_REGISTER(0x40010038)
#define CLK_SYS_CTRL     CB_REGISTER(0x4001003C)
#define CLK_SYS_DIV      CB_REGISTER(0x40010040)
#define CLK_SYS_SELECTED CB_REGISTER(0x40010044)
#define CLK_PERI_CTRL    CB_REGISTER(0x40010048)
#define CLK_PERI_DIV     CB_REGISTER(0x4001004C)
#define PSM_WDSEL        CB_REGISTER(0x40018008)
#define RESET            CB_REGISTER(0x40020000)
#define RESET_DONE       CB_REGISTER(0x40020008)
#define GPIO_CTRL(pin)   CB_REGISTER(0x40028004 + 8 * (pin))
#define PAD(pin)         CB_REGISTER(0x40038004 + 4 * (pin))
#define XOSC_CTRL        CB_REGISTER(0x40048000)
#define XOSC_STATUS      CB_REGISTER(0x40048004)
#define XOSC_STARTUP     CB_REGISTER(0x4004800C)
#define PLL_CS           CB_REGISTER(0x40050000)
#define PLL_PWR          CB_REGISTER(0x40050004)
#define PLL_FBDIV        CB_REGISTER(0x40050008)
#define PLL_PRIM         CB_REGISTER(0x4005000C)
#define UART_DR          CB_REGISTER(0x40070000)
#define UART_FR          CB_REGISTER(0x40070018)
#define UART_IBRD        CB_REGISTER(0x40070024)
#define UART_FBRD        CB_REGISTER(0x40070028)
#define UART_LCR_H       CB_REGISTER(0x4007002C)
#define UART_CR          CB_REGISTER(0x40070030)
#define WATCHDOG_CTRL    CB_REGISTER(0x400D8000)
#define WATCHDOG_LOAD    CB_REGISTER(0x400D8004)
#define TICK_CTRL        CB_REGISTER(0x40108030)
#define TICK_CYCLES      CB_REGISTER(0x40108034)
#define SIO_CPUID        CB_REGISTER(0xD0000000)

#define RESET_PINS       (1U << 6 | 1U << 9)
#define RESET_PLL        (1U << 14)
#define RESET_UART       (1U << 26)
#define READY            (1U << 31)
#define UNDIVIDED        (1U << 16)
#define SYS_FROM_AUX     1U
#define REF_FROM_XOSC    2U
#define PERI_ENABLE      (1U << 11)
#define PLL_DSMPD        (1U << 2)
#define PLL_POSTDIVPD    (1U << 3)
#define FR_BUSY          (1U << 3)
#define FR_RXFE          (1U << 4)
#define FR_TXFF          (1U << 5)
#define WATCHDOG_ENABLE  (1U << 30)
#define WATCHDOG_TRIGGER (1U << 31)
#define WATCHDOG_MOST_US 0xFFFFFFU
#define WDSEL_BUT_OSCS   0x01FFFFF3U

#define TX_PIN 0
#define RX_PIN 1

static void await(volatile uint32_t *status, uint32_t bits)
{
	while ((*status & bits) != bits) {
	}
}

static void restart(uint32_t blocks)
{
	RESET |= blocks;
	RESET &= ~blocks;
	await(&RESET_DONE, blocks);
}

/* A reset of the core alone leaves it running from the PLL, so it moves off that first. */
static void start_clocks(void)
{
	CLK_SYS_CTRL &= ~SYS_FROM_AUX;
	await(&CLK_SYS_SELECTED, 1);

	/* 6 ms, in units of 256 periods; then enabled, in the range of 1 to 15 MHz. */
	XOSC_STARTUP = 6 * CRYSTAL_MHZ * 1000 / 256;
	XOSC_CTRL = 0xFABAA0;
	await(&XOSC_STATUS, READY);
	CLK_REF_CTRL = REF_FROM_XOSC;
	await(&CLK_REF_SELECTED, 1U << REF_FROM_XOSC);
	CLK_REF_DIV = UNDIVIDED;

	/* 12 MHz times 125, divided by 5 and by 2. */
	restart(RESET_PLL);
	PLL_CS = 1;
	PLL_FBDIV = 125;
	PLL_PWR = PLL_DSMPD | PLL_POSTDIVPD;
	await(&PLL_CS, READY);
	PLL_PRIM = 5U << 16 | 2U << 12;
	PLL_PWR = PLL_DSMPD;

	/* The auxiliary source, 0 for the PLL, may change only while it is not in use. */
	CLK_SYS_CTRL = 0;
	CLK_SYS_DIV = UNDIVIDED;
	CLK_SYS_CTRL = SYS_FROM_AUX;
	await(&CLK_SYS_SELECTED, 1U << SYS_FROM_AUX);
	CLK_PERI_DIV = UNDIVIDED;
	CLK_PERI_CTRL = PERI_ENABLE;
}

uint32_t cb_board_start(void)
{
	uint32_t divisor_64ths = (4 * CORE_HZ + BAUD / 2) / BAUD;

	start_clocks();
	restart(RESET_PINS | RESET_UART);
	UART_IBRD = divisor_64ths / 64;
	UART_FBRD = divisor_64ths % 64;
	UART_LCR_H = 0x70; /* 8 bits, with FIFOs */
	UART_CR = 0x301;   /* on, both ways */
	GPIO_CTRL(TX_PIN) = 2;
	GPIO_CTRL(RX_PIN) = 2;
	/* No longer isolated, with the input enabled and pulled up. */
	PAD(TX_PIN) = 0x5A;
	PAD(RX_PIN) = 0x5A;
	/* The watchdog counts microseconds, and resets all but the oscillators. */
	TICK_CYCLES = CRYSTAL_MHZ;
	TICK_CTRL = 1;
	PSM_WDSEL = WDSEL_BUT_OSCS;
	return CORE_HZ;
}

struct cb_counter cb_chip_describe(struct cb_platform *platform, uint32_t core_hz)
{
	(void)core_hz;
	platform->memory = "code and tables in SRAM, flash cache unused";
	platform->chip_is_watched = true;
	cb_platform_watch(platform, "the clocks", &CLK_SYS_CTRL, 0xE1, CB_FIXED);
	cb_platform_watch(platform, "the clocks", &CLK_SYS_DIV, UINT32_MAX, CB_FIXED);
	cb_platform_watch(platform, "the clocks", &PLL_FBDIV, 0xFFF, CB_FIXED);
	cb_platform_watch(platform, "the clocks", &PLL_PRIM, 0x77000, CB_FIXED);
#ifdef __riscv
	platform->model_window = &SIO_CPUID;
#endif
	return (struct cb_counter){0};
}

void cb_port_put(char c)
{
	while ((UART_FR & FR_TXFF) != 0) {
	}
	UART_DR = (uint8_t)c;
}

void cb_port_flush(void)
{
	while ((UART_FR & FR_BUSY) != 0) {
	}
}

int cb_port_get(void)
{
	return (UART_FR & FR_RXFE) != 0 ? -1 : (int)(UART_DR & 0xFF);
}

void cb_board_start_watchdog(void)
{
	cb_port_feed_watchdog();
	WATCHDOG_CTRL = WATCHDOG_ENABLE;
}

void cb_port_feed_watchdog(void)
{
	uint64_t deadline_us = CB_DEADLINE_CYCLES / (CORE_HZ / 1000000);

	WATCHDOG_LOAD = deadline_us < WATCHDOG_MOST_US ? deadline_us : WATCHDOG_MOST_US;
}

void cb_board_reset(void)
{
	WATCHDOG_CTRL = WATCHDOG_TRIGGER;
	while (true) {
	}
}
