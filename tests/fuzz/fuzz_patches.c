/* Patchly's operators, expressions, imports, batches and variables. */
#include "tests/fuzz/targets.h"

void fuzz_patches(struct text input)
{
    fuzz_edits("on_error: drop\npatch_rules: mods\n", input);
}
