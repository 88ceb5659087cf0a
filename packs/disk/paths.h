/* Paths as text, with slashes between their steps on every system: "/srv/mods", "C:/mods" or
 * "//host/share/mods". Nothing here asks the disk, and each `char *` that is returned is the
 * caller's to free. */
#pragma once

#include "codecs/base/text.h"

enum {
    MAX_PATH_BYTES = 4096,
    MAX_FILE_NAME_BYTES = 255,
};

/* How much of its start makes a path absolute: 1 for "/srv", 3 for "C:/mods", 0 for "mods". */
size_t path_root_length(struct text path);

/* Spells a path that someone has typed in our way, in place. It never grows. */
void path_respell(char *path);
/* Windows tells a host who the user is as soon as a path there is looked at. So a network share is
 * out of reach until this is called with a path on it, which must be the user's own choice. Any
 * other text has no effect. */
void path_allow_share(struct text path);

/* An absolute path as a file: URI has it before it is escaped, which is "/C:/mods" for "C:/mods".
 */
char *path_to_uri_form(const char *path);
/* The way back. NULL for a host that this system has no paths to. */
char *path_from_uri_form(struct text host, const char *form);
/* An absolute path as a relative one, for a copy below some folder, and the way back. */
char *path_nest(const char *path);
char *path_unnest(const char *nested);

/* `path` as seen from `folder`, which may be NULL, without "." steps or a slash at its end. */
char *path_resolve(const char *folder, struct text path);

/* The folder that holds the last step, as "a/b/." or ".". */
char *path_outer_folder(const char *path);
/* "/a" for "/a/b", and nothing for "/a" or "C:". The path must be absolute, or empty. */
struct text path_without_last_step(struct text path);

/* What follows the folder in a path below it, or NULL. */
const char *path_below(struct text folder, const char *path);
/* The way from one absolute folder to an absolute path. From another drive, that is the path. */
char *path_relative(const char *folder, const char *path);
/* Whether a step of it is "..". */
bool path_climbs(struct text path);
