#include "store/review/checks.h"

void check_language(struct check *check)
{
    (void)check;
}
