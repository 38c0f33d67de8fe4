#include "chip.h"

#define NVMC_ICACHECNF CB_REGISTER(0x4001E540)

struct cb_counter cb_chip_describe(struct cb_platform *platform, uint32_t core_hz)
{
	(void)core_hz;
	/* Flash timing is fixed on this chip, and only the cache is a choice. */
	platform->memory = "fixed flash wait states";
	platform->setup.instruction_cache = CB_SWITCH((NVMC_ICACHECNF & 1) != 0);
	platform->chip_is_watched = true;
	cb_platform_watch(platform, "the flash cache", &NVMC_ICACHECNF, 1, CB_RESTORABLE);
	return (struct cb_counter){0};
}
