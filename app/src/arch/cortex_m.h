/* What armv6m.c and armv7m.c share. */

#ifndef CIPHERBENCH_ARCH_CORTEX_M_H_
#define CIPHERBENCH_ARCH_CORTEX_M_H_

#include "arch.h"

/* The number of the core, from CPUID. */
#define CORTEX_M_PART (CB_REGISTER(0xE000ED00) >> 4 & 0xFFF)

#define SYST_CSR CB_REGISTER(0xE000E010)
#define SYST_RVR CB_REGISTER(0xE000E014)
#define SYST_CVR CB_REGISTER(0xE000E018)
#define SCB_CCR  CB_REGISTER(0xE000ED14)

/* From Armv7-M on. */
#define DWT_CYCCNT CB_REGISTER(0xE0001004)

#define SYST_MOST       0xFFFFFFU
#define SYST_ENABLE     (1U << 0)
#define SYST_TICKINT    (1U << 1)
#define SYST_CORE_CLOCK (1U << 2)
#define SYST_RUNNING    (SYST_ENABLE | SYST_CORE_CLOCK)

/* The core's name, SysTick as the second clock, and the settings that every Cortex-M has. */
void cb_cortex_m_describe(struct cb_platform *platform);

/* cb_arch_call() for r4 to r11. */
int cb_cortex_m_call(void *context, void *argument, cb_call call,
		     struct cb_arch_findings *findings);

#endif
