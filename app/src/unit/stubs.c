/*
 * A footprint is linked without the harness and the port, which give the C library these.
 */

#include <stdbool.h>
#include <stdio.h>

#ifndef __ZEPHYR__

__attribute__((weak, noreturn)) void _exit(int status)
{
	(void)status;
	while (true) {
	}
}

__attribute__((weak, noreturn)) void abort(void)
{
	_exit(1);
}

static FILE nowhere;

__attribute__((weak)) FILE *const stdout = &nowhere;
__attribute__((weak)) FILE *const stderr = &nowhere;

#endif
