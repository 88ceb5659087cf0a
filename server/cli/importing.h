/* One .hlasset on disk: making it from a source, and holding it against that source later. */
#pragma once

#include "codecs/media/hlasset.h"
#include "server/cli/media_files.h"

struct import {
    const char *source;
    const char *destination;
    const char *source_folder;  /* The one that was named, or NULL. */
    char guid[GUID_TEXT_BYTES]; /* Filled in. */
};

/* Keeps the GUID, version and other metadata of a container that is there. */
bool import_file(struct media_tool *tool, struct import *import, struct error *error);

enum freshness {
    FRESHNESS_CURRENT,
    FRESHNESS_OUTDATED,
    FRESHNESS_NO_SOURCE,
    FRESHNESS_UNREADABLE, /* With the error set. */
};

/* `source` becomes the path of its source, if it names one, for the caller to free. */
enum freshness import_judge(struct media_tool *tool, const char *file, char **source,
                            struct error *error);
