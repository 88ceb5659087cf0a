#include "server/os/allocator.h"

#include <malloc.h>

void allocator_tune(void)
{
}

void allocator_trim(void)
{
    _heapmin();
}
