/* What the C library's allocator is told, beyond malloc and free. */
#pragma once

#include <stddef.h>

/* Once, before any thread starts. */
void allocator_tune(void);
/* Gives freed memory back to the system. It looks through the whole heap, so not on the loop. */
void allocator_trim(void);

/* For a large block that is about to be filled. It then takes far fewer page faults. */
void allocator_prefer_huge_pages(void *block, size_t size);
