/* The contests on Zephyr, against a thread of higher priority and against a timer's interrupt. */

#include <zephyr/kernel.h>

#include "contest.h"

#define PERIOD K_USEC(200)

void report(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vprintk(format, arguments);
	va_end(arguments);
}

static void wake_often(void *a, void *b, void *c)
{
	while (true) {
		k_sleep(PERIOD);
		pre_empt(THREAD);
	}
}

static void tick(struct k_timer *timer)
{
	pre_empt(INTERRUPT);
}

K_THREAD_DEFINE(rival, 2048, wake_often, NULL, NULL, NULL, -1, 0, 0);
K_TIMER_DEFINE(timer, tick, NULL);

int main(void)
{
	check_library();
	contests(THREAD);
	k_thread_abort(rival);
	k_timer_start(&timer, PERIOD, K_USEC(500));
	contests(INTERRUPT);
	report("done\n");
	return 0;
}
