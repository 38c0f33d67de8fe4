/* What the zephyr and bare ports share: counters and memory settings, by their registers. */

#ifndef CIPHERBENCH_CHIP_H_
#define CIPHERBENCH_CHIP_H_

#include "harness/port.h"

/*
 * From the chip's file, if it has one. It fills in `setup` and `memory`, watches the registers
 * behind them, and returns a timer or a counter with no name.
 */
struct cb_counter cb_chip_describe(struct cb_platform *platform, uint32_t core_hz);

/* The linker script puts this at the build-id note, whose header is 16 bytes long. */
extern const uint8_t cb_build_id_note[];
#define CB_BUILD_ID (cb_build_id_note + 16)

#endif
