#include <zephyr/ztest.h>

#include "harness/counter.h"
#include "fake_port.h"

ZTEST_SUITE(timing, NULL, NULL, fake_power_up, NULL, NULL);

static int take_100_ticks(void *context, void *argument)
{
	ARG_UNUSED(argument);
	*(int *)context = fake.locks;
	fake.ticks += 100;
	return 42;
}

ZTEST(timing, test_wrap_in_mid_sample)
{
	struct cb_cost cost = {0};
	int locks;

	fake.ticks = UINT32_MAX - 50;
	zassert_equal(cb_measure(take_100_ticks, &locks, NULL, false, &cost), 42);
	zassert_true(fake.ticks < 100);
	zassert_equal(cost.ticks - cb_measure_empty().ticks, 100);
}

ZTEST(timing, test_interrupts_are_off_unless_the_provider_needs_them)
{
	struct cb_cost cost = {0};
	int locks;

	cb_measure(take_100_ticks, &locks, NULL, false, &cost);
	zassert_equal(locks, 1);
	cb_measure(take_100_ticks, &locks, NULL, true, &cost);
	zassert_equal(locks, 0);
	zassert_equal(fake.locks, 0);
}

ZTEST(timing, test_dead_counter_is_passed_over)
{
	zassert_str_equal(cb_counter()->name, "live");
}

ZTEST(timing, test_counter_that_sticks_fails_the_run)
{
	fake.step = 0;
	fake_type("run my-aes/*\n");
	zassert_equal(fake_count("status=error why=counter"), 2);
	zassert_said("cipherbench: FAIL");
}

ZTEST(timing, test_no_live_counter_fails_the_run)
{
	fake.step = 0;
	fake_boot(true);
	zassert_said("ticking=0");
	zassert_not_said("status=ok");
	zassert_said("cipherbench: FAIL");
}

static void reset_in_first_case(unsigned int times, bool fault)
{
	fake.reset_after = "case case=my-aes/aes-128/ecb/encrypt";
	fake.resets_left = times;
	fake.reset_is_fault = fault;
	fake_type("run my-aes/*\n");
	zassert_said("setkey-encrypt size=0 status=ok");
	zassert_said("end count=13");
}

ZTEST(timing, test_one_reset_is_forgiven)
{
	reset_in_first_case(1, false);
	zassert_said("cipherbench: PASS");
}

ZTEST(timing, test_two_resets_are_a_hang_and_the_rest_still_runs)
{
	reset_in_first_case(2, false);
	zassert_said("status=error why=hang");
	zassert_said("cipherbench: FAIL");
}

ZTEST(timing, test_fault_is_reported_and_the_rest_still_runs)
{
	reset_in_first_case(1, true);
	zassert_said("status=error why=fault");
	zassert_said("cipherbench: FAIL");
}
