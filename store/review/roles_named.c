#include "store/review/checks.h"

void check_roles_named(struct check *check)
{
    (void)check;
}
