/* For providers whose library allocates inside a timed call. */

#ifndef CIPHERBENCH_HEAP_H_
#define CIPHERBENCH_HEAP_H_

#include <stdlib.h>

/* The engine starts every case with the heap as one free block, so init() need not call this. */
static inline int cb_settle_heap(void)
{
	return 0;
}

#endif
