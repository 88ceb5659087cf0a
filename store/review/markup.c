#include "store/review/checks.h"

void check_markup(struct check *check)
{
    (void)check;
}
