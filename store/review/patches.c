#include "store/review/checks.h"

void check_patch_document(struct check *check)
{
    (void)check;
}
