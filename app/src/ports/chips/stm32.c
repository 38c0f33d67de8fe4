/* The STM32F4 (RM0090), STM32G0 (RM0444) and STM32U5 (RM0456). */

#include "chip.h"

#define ACR_PRFTEN (1U << 8)
#define ACR_ICEN   (1U << 9)
#define ACR_DCEN   (1U << 10)

/* The masks of the RCC's registers have the bits that set the core's rate, and on a G0 TIM2's. */
#if defined(CB_STM32G0)
#define FLASH_ACR   CB_REGISTER(0x40022000)
#define ACR_LATENCY 7U
#define ACR_CACHES  (ACR_PRFTEN | ACR_ICEN)
#define RCC_CFGR    CB_REGISTER(0x40021008)
#define CFGR_CORE   0x7F07U
#define RCC_PLL     CB_REGISTER(0x4002100C)
#define PLL_CORE    0xE0007F73U
#elif defined(CB_STM32U5)
#define FLASH_ACR   CB_REGISTER(0x40022000)
#define ACR_LATENCY 15U
#define ACR_CACHES  ACR_PRFTEN
#define ICACHE_CR   CB_REGISTER(0x40030400)
#define RCC_CFGR    CB_REGISTER(0x46020C1C)
#define CFGR_CORE   0x3U
#define RCC_PLL     CB_REGISTER(0x46020C34)
#define PLL_CORE    0x7F0001FFU
#else
#define FLASH_ACR   CB_REGISTER(0x40023C00)
#define ACR_LATENCY 15U
#define ACR_CACHES  (ACR_PRFTEN | ACR_ICEN | ACR_DCEN)
#define RCC_CFGR    CB_REGISTER(0x40023808)
#define CFGR_CORE   0xF3U
#define RCC_PLL     CB_REGISTER(0x40023804)
#define PLL_CORE    0x00437FFFU
#endif

/* An M0+ has no cycle counter, and the wraps of its SysTick are lost while interrupts are off. */
#ifdef CB_STM32G0_TIM2

#define RCC_APBENR1   CB_REGISTER(0x4002103C)
#define TIM2_CR1      CB_REGISTER(0x40000000)
#define TIM2_EGR      CB_REGISTER(0x40000014)
#define TIM2_CNT      CB_REGISTER(0x40000024)
#define TIM2_PSC      CB_REGISTER(0x40000028)
#define TIM2_ARR      CB_REGISTER(0x4000002C)
#define TIM2_RESERVED CB_REGISTER(0x400003F4)

static void arm_tim2(void)
{
	RCC_APBENR1 |= 1;
	/* The read gives the clock time to reach the timer. */
	(void)RCC_APBENR1;
	TIM2_PSC = 0;
	TIM2_ARR = UINT32_MAX;
	TIM2_EGR = 1;
	TIM2_CR1 = 1;
}

static uint32_t read_tim2(void)
{
	return TIM2_CNT;
}

static struct cb_counter timer(uint32_t core_hz)
{
	/* Timers run at twice the bus clock, unless that is the core's. */
	uint32_t prescaler = RCC_CFGR >> 12 & 7;
	uint32_t shift = prescaler > 4 ? prescaler - 4 : 0;

	return (struct cb_counter){
		.name = "tim2",
		.hz = core_hz >> shift,
		.core_clock = shift == 0,
		.model_window = &TIM2_RESERVED,
		.arm = arm_tim2,
		.read = read_tim2,
		.address = &TIM2_CNT,
	};
}

#else

static struct cb_counter timer(uint32_t core_hz)
{
	(void)core_hz;
	return (struct cb_counter){0};
}

#endif

struct cb_counter cb_chip_describe(struct cb_platform *platform, uint32_t core_hz)
{
	uint32_t acr = FLASH_ACR;

	platform->setup.states_wait_states = true;
	platform->setup.wait_states = acr & ACR_LATENCY;
	platform->setup.prefetch = CB_SWITCH((acr & ACR_PRFTEN) != 0);
#ifdef ICACHE_CR
	platform->setup.instruction_cache = CB_SWITCH((ICACHE_CR & 1) != 0);
	cb_platform_watch(platform, "the instruction cache", &ICACHE_CR, 1, CB_RESTORABLE);
#else
	platform->setup.instruction_cache = CB_SWITCH((acr & ACR_ICEN) != 0);
#endif
	if ((ACR_CACHES & ACR_DCEN) != 0) {
		platform->setup.data_cache = CB_SWITCH((acr & ACR_DCEN) != 0);
	}
	platform->chip_is_watched = true;
	cb_platform_watch(platform, "the flash's wait states or caches", &FLASH_ACR,
			  ACR_LATENCY | ACR_CACHES, CB_RESTORABLE);
	cb_platform_watch(platform, "the clocks", &RCC_CFGR, CFGR_CORE, CB_FIXED);
	cb_platform_watch(platform, "the clocks", &RCC_PLL, PLL_CORE, CB_FIXED);
	return timer(core_hz);
}
