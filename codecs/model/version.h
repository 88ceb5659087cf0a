/* Versions and ranges as Hytale manifests write them. It is semver, but lenient (`1`, `v1.2`), and
 * a zero widens a range: `1.2.0` means 1.2.x, and `~1.0.3` reaches up to 2.0.0. */
#pragma once

#include "codecs/base/text.h"

struct version {
    int64_t numbers[3];
    struct text pre_release; /* Borrowed. None for a release. */
};

bool version_parse(struct text text, struct version *out);
int version_compare(const struct version *a, const struct version *b);

enum range_verdict {
    RANGE_MATCHES,
    RANGE_EXCLUDES,
    RANGE_MALFORMED,
};

enum range_verdict version_in_range(const struct version *version, struct text range);
