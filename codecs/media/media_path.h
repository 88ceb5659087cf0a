/* A media path is relative to Common/, with forward slashes, and has its case. */
#pragma once

#include "codecs/base/text.h"

#define MAX_MEDIA_PATH_BYTES 1024

/* Plain text, with no step that is empty, `.` or `..`. */
bool media_path_is_valid(struct text path);

/* The path of `name` as seen from the file at `path`, for the caller to free. NULL if it is
 * absolute, or leads above the root. */
char *media_path_beside(struct text path, struct text name);

/* The file of a path in a scene, where the Helios engine may also write a sub-asset after `#`. */
struct text media_path_in_scene(struct text path);
/* Takes what follows `::` off a path. None if it names no sub-asset. */
struct text media_path_cut_sub_asset(struct text *path);
