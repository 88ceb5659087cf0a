#include "store/review/checks.h"

void check_prefab(struct check *check)
{
    (void)check;
}
