/* What the C library's allocator is told, beyond malloc and free. */
#pragma once

/* Once, before any thread starts. */
void allocator_tune(void);
/* Gives freed memory back to the system. It looks through the whole heap, so not on the loop. */
void allocator_trim(void);
