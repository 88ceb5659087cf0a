/* Memory for small objects, of which an asset has about eight. Those of one size lie side by side
 * in slabs, with no header and in steps of eight bytes. So they take less room than from malloc,
 * and a walk over all ids or all entries touches few pages. Any thread may free any object. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define POOL_LARGEST ((size_t)576)

/* Aligned to eight bytes. `place` is never 0, and the caller has to keep it for the other two. */
void *pool_take(size_t size, uint16_t *place);
void pool_give_back(void *object, uint16_t place);
/* The size that it was taken with, rounded up. */
size_t pool_size_of(const void *object, uint16_t place);
