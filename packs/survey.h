/* A survey lists the folders and looks at the files that a scan would read, without opening any.
 * Its digest lasts from one run to the next. If two surveys that can be trusted give the same one,
 * no file has been written, added, removed or made unreadable in between. */
#pragma once

#include "codecs/base/hash.h"
#include "packs/disk/status.h"
#include "packs/scan.h"

/* A zeroed one is empty. */
struct survey {
    struct buffer facts;
    bool has_young_file; /* Then it cannot be trusted, but a later one may be. */
};

void survey_packs(struct survey *survey, const struct ruleset *rules,
                  const struct pack_settings *settings, const struct pack_overrides *overrides);
/* One more file, whose links are followed. An empty one counts as missing. */
void survey_file(struct survey *survey, const char *path);
/* Clears its facts. */
struct content_hash survey_conclude(struct survey *survey);
