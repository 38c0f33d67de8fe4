/*
 * Preloaded on x86-64. It interrupts the process 10,000 times a second. At exit it prints how often
 * it looked, and how often it found an AES or carry-less multiplication instruction running.
 */

#define _GNU_SOURCE

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/time.h>
#include <ucontext.h>

static volatile long looks, found;

/* Map 2 is 0F 38, and map 3 is 0F 3A. */
static bool is_wanted(int map, uint8_t opcode)
{
	return (map == 2 && opcode >= 0xDB && opcode <= 0xDF) ||
	       (map == 3 && (opcode == 0xDF || opcode == 0x44));
}

static void look(int signal, siginfo_t *info, void *context)
{
	const uint8_t *code = (const uint8_t *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];

	looks++;
	if (code[0] == 0xC4) {
		found += is_wanted(code[1] & 0x1F, code[3]);
	} else if (code[0] == 0x62) {
		found += is_wanted(code[1] & 0x07, code[4]);
	} else if (code[0] == 0x66) {
		code += (code[1] & 0xF0) == 0x40 ? 2 : 1;
		found += code[0] == 0x0F && (code[1] == 0x38 || code[1] == 0x3A) &&
			 is_wanted(code[1] == 0x38 ? 2 : 3, code[2]);
	}
}

__attribute__((constructor)) static void start(void)
{
	struct sigaction action = {.sa_sigaction = look, .sa_flags = SA_SIGINFO | SA_RESTART};
	struct itimerval often = {{.tv_usec = 100}, {.tv_usec = 100}};

	sigaction(SIGALRM, &action, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
}

__attribute__((destructor)) static void report(void)
{
	dprintf(2, "%ld %ld\n", looks, found);
}
