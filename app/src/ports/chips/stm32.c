/* The STM32F4 (RM0090), STM32G0 (RM0444) and STM32U5 (RM0456). */

#include <string.h>

#include "chip.h"

#define ACR_PRFTEN (1U << 8)
#define ACR_ICEN   (1U << 9)
#define ACR_DCEN   (1U << 10)

#if defined(CONFIG_SOC_SERIES_STM32G0X)
#define FLASH_ACR   CB_REGISTER(0x40022000)
#define ACR_LATENCY 7U
#define ICACHE_ON   ((FLASH_ACR & ACR_ICEN) != 0)
#elif defined(CONFIG_SOC_SERIES_STM32U5X)
#define FLASH_ACR   CB_REGISTER(0x40022000)
#define ACR_LATENCY 15U
#define ICACHE_ON   ((CB_REGISTER(0x40030400) & 1) != 0)
#else
#define FLASH_ACR   CB_REGISTER(0x40023C00)
#define ACR_LATENCY 15U
#define ICACHE_ON   ((FLASH_ACR & ACR_ICEN) != 0)
#endif

/* An M0+ has no cycle counter, and the wraps of its SysTick are lost while interrupts are off. */
#ifdef CB_STM32G0_TIM2

#define RCC_CFGR      CB_REGISTER(0x40021008)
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
	static char memory[72];
	uint32_t acr = FLASH_ACR;
	uint32_t waits = acr & ACR_LATENCY;
	char digits[] = {'0' + waits / 10, '0' + waits % 10, '\0'};

	strcpy(memory, digits + (waits < 10));
	strcat(memory, " flash wait states");
	strcat(memory, (acr & ACR_PRFTEN) != 0 ? ", prefetch on" : ", prefetch off");
	strcat(memory, ICACHE_ON ? ", I-cache on" : ", I-cache off");
#ifdef CONFIG_SOC_SERIES_STM32F4X
	strcat(memory, (acr & ACR_DCEN) != 0 ? ", D-cache on" : ", D-cache off");
#endif
	platform->memory = memory;
	return timer(core_hz);
}
