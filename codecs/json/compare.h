/* Canonical JSON by its meaning rather than its bytes. */
#pragma once

#include "codecs/base/text.h"

/* Whether two values are the same but for the order of members, and 1 against 1.0. */
bool json_equivalent(struct text a, struct text b);
/* The same for equivalent values, within one run. */
uint64_t json_hash(struct text value);

bool is_json_number(struct text value);
/* Exact for every integer and double. */
long double json_number(struct text value);
