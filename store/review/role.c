#include "store/review/checks.h"

void check_role(struct check *check)
{
    (void)check;
}
