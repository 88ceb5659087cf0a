#include "store/review/checks.h"

void check_file_name(struct check *check)
{
    (void)check;
}
