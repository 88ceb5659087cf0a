#include "store/review/checks.h"

void check_against_schemas(struct check *check)
{
    (void)check;
}
