/* For the stories of what follows the daemon on a thread: mapped readers and live views. */
#pragma once

#include "stage.h"

#include <dirent.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

static const struct assetd_options local = { "unix:s", NULL, PATIENCE_MS };

/* Of Stone, and so of its child Granite. */
static inline void set_hardness(int hardness)
{
    struct assetd *game = assetd_connect(local, &error);
    json_t *value = json_integer(hardness);
    assert_true(assetd_set(game, (struct assetd_ref){ .asset = "Block:Stone", .path = ".Hardness" },
                           value, &error));
    json_decref(value);
    assetd_close(game);
}

/* -1 if the asset was not found. */
static inline long hardness_in(const struct assetd_asset *asset)
{
    return asset->json ? strtol(strstr(asset->json, "Hardness") + strlen("Hardness\":"), NULL, 10)
                       : -1;
}

static inline bool is_readable(int descriptor, int timeout_ms)
{
    return poll(&(struct pollfd){ .fd = descriptor, .events = POLLIN }, 1, timeout_ms) > 0;
}

static inline size_t count_descriptors(void)
{
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        count++;
    assert_true(folder && closedir(folder) == 0);
    return count;
}
