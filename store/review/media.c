#include "store/review/checks.h"

void check_media_used(struct check *check)
{
    (void)check;
}
