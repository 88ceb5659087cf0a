/* Roles, prefabs, models and the other files that the game's checks read, edited and reviewed. */
#include "tests/fuzz/targets.h"

void fuzz_documents(struct text input)
{
    fuzz_edits("on_error: drop\ngame_checks: true\npatch_rules: mods\n", input);
}
