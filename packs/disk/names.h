/* Names that a listing or a watch can judge without knowing the stores. */
#pragma once

#include "codecs/base/text.h"

/* Hidden files, and what editors and archivers leave behind. */
bool name_is_litter(struct text name);
/* Server or Common. */
bool name_is_content_root(struct text name);
