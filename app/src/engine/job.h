/* Works through the cases that match a pattern, and carries on after a hang or a fault. */

#ifndef CIPHERBENCH_JOB_H_
#define CIPHERBENCH_JOB_H_

#include "report.h"

#define CB_MAX_SIZES      8
#define CB_MAX_SIZE_BYTES (128UL * 1024 * 1024)

enum cb_job_kind {
	CB_JOB_NONE,
	/* One case for the host, which numbers the records and ends the run itself. */
	CB_JOB_CASE,
	/* Likewise, but swept with secrets and not timed. */
	CB_JOB_SWEEP,
	/* A whole run, which a command interrupts, and which ends in PASS or FAIL. */
	CB_JOB_SUITE,
};

struct cb_settings {
	uint32_t sizes[CB_MAX_SIZES];
	uint32_t size_count;
	uint32_t sample_count;
	struct cb_shape shape;
	bool stop_early;
	/* The start of an id that a command leaves out. */
	char provider[CB_PROVIDER_BYTES];
};

/* Lasts through a reset. */
struct cb_job {
	struct cb_stream stream;
	struct cb_settings settings;
	/* A host is in charge, so a command without a checksum is a damaged one. */
	bool hosted;
	char pattern[CB_ID_BYTES];

	/* Private. */
	enum cb_job_kind kind;
	uint32_t cursor;
	uint32_t size_index;
	uint32_t resets;
	uint32_t passed;
	uint32_t failed;
	uint32_t checksum;
};

extern struct cb_job cb_job;

/* Returns false, with a new job, unless a reset cut one short; then it finishes that one. */
bool cb_job_resume(const struct cb_platform *platform);

/* Runs the cases that match `cb_job.pattern`. With `verdict` other than CB_OK, only reports. */
void cb_job_run(enum cb_job_kind kind, enum cb_verdict verdict);

#endif
