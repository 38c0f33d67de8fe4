/* What a bare board supplies, beside the UART and watchdog functions of engine/port.h. */

#ifndef CIPHERBENCH_BOARD_H_
#define CIPHERBENCH_BOARD_H_

#include "ports/chips/chip.h"

/* Sets the clocks and caches as Zephyr does, and starts the UART. Returns the core's clock. */
uint32_t cb_board_start(void);

/* The watchdog resets the chip after CB_DEADLINE_CYCLES, and RAM is kept. */
void cb_board_start_watchdog(void);

/* Resets the chip, and RAM is kept. Only a RISC-V board needs it: that core cannot by itself. */
__attribute__((noreturn)) void cb_board_reset(void);

#endif
