/* What a Linux process can time itself with. Neither counts while another process runs. */

#ifndef CIPHERBENCH_DESKTOP_COUNTERS_H_
#define CIPHERBENCH_DESKTOP_COUNTERS_H_

#include "harness/port.h"

/* Adds one or two counters, best first. The process must be on its final CPU. */
void desktop_counters(struct cb_platform *platform);

#endif
