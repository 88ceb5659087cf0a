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

/* The game reads ranges more strictly than version_in_range does. */
enum range_fault {
    RANGE_IS_SOUND,
    RANGE_IS_UNREADABLE,
    RANGE_IS_BARE,  /* `1.2.3`, where it wants `=1.2.3`. */
    RANGE_IS_LOOSE, /* `>= 1.2`, or `^1.2 <1.5`: among several words, each is one comparator. */
};

/* `part` is set to the alternative that has the fault. */
enum range_fault version_range_fault(struct text range, struct text *part);
