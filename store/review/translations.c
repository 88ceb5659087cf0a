#include "store/review/checks.h"

void check_translations_used(struct check *check)
{
    (void)check;
}
