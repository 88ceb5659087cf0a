#include "server/os/allocator.h"

#include <malloc.h>

void allocator_tune(void)
{
    /* A thread's heap otherwise grows by a system call for each page, which stops other threads. */
    mallopt(M_TOP_PAD, 512 << 10);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
    /* Small blocks that a reload frees would be merged all at once, by whoever allocates next. */
    mallopt(M_MXFAST, 0);
}

void allocator_trim(void)
{
    /* A sanitizer has its own heap. The C library's is then never set up, and two threads that trim
     * it at once can crash in doing that. */
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
    malloc_trim(0);
#endif
}
