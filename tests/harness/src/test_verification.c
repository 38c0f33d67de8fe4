/* The providers are those of tests/planted/answers. With no host, the firmware must catch them. */

#include <stdio.h>

#include <zephyr/ztest.h>

#include "fake_port.h"

ZTEST_SUITE(verification, NULL, NULL, fake_power_up, NULL, NULL);

static void expect_failure(const char *provider, const char *verdict)
{
	char command[64];

	snprintf(command, sizeof(command), "run %s/aes-128/ecb/encrypt\n", provider);
	fake_type(command);
	zassert_said(verdict);
	zassert_not_said("ticks=");
	zassert_said("cipherbench: FAIL");
}

ZTEST(verification, test_right_provider_passes)
{
	fake_type("run my-aes/*\n");
	zassert_equal(fake_count("status=ok"), 2);
	zassert_said("cipherbench: PASS");
}

ZTEST(verification, test_new_key_ignored)
{
	expect_failure("stale-key", "status=wrong why=answer code=2");
}

ZTEST(verification, test_right_for_one_block)
{
	expect_failure("one-block", "status=wrong why=answer got=");
}

ZTEST(verification, test_nothing_after_the_first_call)
{
	expect_failure("once", "status=wrong why=answer code=1 got=a5a5");
}

ZTEST(verification, test_nothing_while_timed)
{
	expect_failure("idle", "status=wrong why=timed");
}

ZTEST(verification, test_canaries)
{
	expect_failure("overrun", "status=wrong why=overrun");
	expect_failure("underrun", "status=wrong why=overrun");
	expect_failure("big-context", "status=wrong why=overrun");
}

ZTEST(verification, test_failed_call)
{
	expect_failure("refuses", "status=error why=call code=-5");
}

ZTEST(verification, test_size_is_never_rounded)
{
	fake_type("sizes 17,48\nrun two-wide/*/encrypt\n");
	zassert_equal(fake_count("status=skipped why=width code=32"), 2);
}
