/* The harness as a Linux process: cipherbench.elf [CPU]. It ends when its standard input does. */

#define _GNU_SOURCE

#include <assert.h>
#include <link.h>
#include <poll.h>
#include <sched.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "counters.h"
#include "harness/port.h"

static struct cb_platform platform;
static struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
/* The real standard output. Providers get another. */
static FILE *console;
static jmp_buf after_assert;

void cb_port_put(char c)
{
	putc_unlocked(c, console);
}

void cb_port_flush(void)
{
	fflush(console);
}

int cb_port_get(void)
{
	unsigned char byte;

	if (poll(&input, 1, 0) <= 0) {
		return -1;
	}
	if (read(STDIN_FILENO, &byte, 1) != 1) {
		exit(0);
	}
	return byte;
}

unsigned int cb_port_lock_interrupts(void)
{
	return 0;
}

void cb_port_unlock_interrupts(unsigned int key)
{
	(void)key;
}

void cb_port_feed_watchdog(void)
{
}

static ssize_t pass_to_harness(void *unused, const char *bytes, size_t count)
{
	(void)unused;
	for (size_t i = 0; i < count; i++) {
		cb_harness_printed(bytes[i]);
	}
	return count;
}

static void catch_printing(void)
{
	console = stdout;
	stdout = stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_to_harness});
	setvbuf(stdout, NULL, _IONBF, 0);
}

/* Takes the place of the C library's, and starts the harness again as a chip's reset would. */
void __assert_fail(const char *expression, const char *file, unsigned int line,
		   const char *function)
{
	(void)expression;
	(void)function;
	cb_harness_asserted(file, line);
	longjmp(after_assert, 1);
}

/* The program itself comes first, so the walk stops after one object. */
static int find_build_id(struct dl_phdr_info *object, size_t size, void *unused)
{
	(void)size;
	(void)unused;
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		const uint8_t *next = (const uint8_t *)(object->dlpi_addr + segment->p_vaddr);
		const uint8_t *end = next + (segment->p_type == PT_NOTE ? segment->p_memsz : 0);

		while (next < end) {
			const ElfW(Nhdr) *note = (const void *)next;
			const uint8_t *content =
				next + sizeof(*note) + (note->n_namesz + 3) / 4 * 4;

			if (note->n_type == NT_GNU_BUILD_ID) {
				platform.build_id = content;
			}
			next = content + (note->n_descsz + 3) / 4 * 4;
		}
	}
	return 1;
}

/* Stays on the CPU that the host chose, or else on the present one. */
static void pin(const char *chosen)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(chosen != NULL ? atoi(chosen) : sched_getcpu(), &one);
	if (sched_setaffinity(0, sizeof(one), &one) != 0) {
		perror("The process is not pinned to one CPU");
	}
}

/* Linux names the processor on x86, and only numbers it on Arm. */
static const char *describe_core(const char *machine)
{
	static char text[200];
	char line[256], model[101] = "";
	FILE *file = fopen("/proc/cpuinfo", "r");

	while (file != NULL && fgets(line, sizeof(line), file) != NULL &&
	       sscanf(line, "model name : %100[^\n]", model) != 1) {
	}
	if (file != NULL) {
		fclose(file);
	}
	snprintf(text, sizeof(text), "%s%s%s", machine, model[0] != '\0' ? " " : "", model);
	return text;
}

static const char *describe_caches(void)
{
#ifdef _SC_LEVEL1_DCACHE_SIZE
	static char text[100];

	if (sysconf(_SC_LEVEL1_DCACHE_SIZE) > 0) {
		snprintf(text, sizeof(text), "L1 data cache %ld KiB, L2 %ld KiB",
			 sysconf(_SC_LEVEL1_DCACHE_SIZE) / 1024,
			 sysconf(_SC_LEVEL2_CACHE_SIZE) / 1024);
		return text;
	}
#endif
	return "caches of unknown size";
}

int main(int argc, char **argv)
{
	static struct utsname system;

	pin(argc > 1 ? argv[1] : NULL);
	uname(&system);
	platform = (struct cb_platform){
		.core = describe_core(system.machine),
		.runtime = "desktop",
		.runtime_version = system.sysname,
		.memory = describe_caches(),
		/* A process can change none of them. */
		.chip_is_watched = true,
	};
	desktop_counters(&platform);
	dl_iterate_phdr(find_build_id, NULL);
	catch_printing();
	(void)setjmp(after_assert);
	cb_harness_start(&platform, false);
	while (true) {
		cb_port_flush();
		poll(&input, 1, -1);
		cb_harness_poll();
	}
}
