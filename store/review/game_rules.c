#include "store/review/checks.h"

void check_game_rules(struct check *check)
{
    (void)check;
}
