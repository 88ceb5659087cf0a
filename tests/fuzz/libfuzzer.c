/* libFuzzer's way in. FUZZ_TARGET names the target. */
#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static fuzz_target *target;
    if (!target)
        target = fuzz_target_find(getenv("FUZZ_TARGET"));
    target((struct text){ (const char *)bytes, length });
    return 0;
}
