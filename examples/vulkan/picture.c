#include "picture.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool fail(struct picture_error *error, const char *reason)
{
    snprintf(error->message, sizeof error->message, "%s", reason);
    return false;
}

bool picture_write(const char *path, const void *pixels, uint32_t side, struct picture_error *error)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = side, .height = side, .format = PNG_FORMAT_RGBA
    };
    char *draft;
    if (asprintf(&draft, "%s.%d.tmp", path, getpid()) < 0)
        return fail(error, strerror(ENOMEM));
    bool ok = png_image_write_to_file(&image, draft, false, pixels, 0, NULL) ||
              fail(error, image.message);
    if (ok && rename(draft, path) != 0) {
        ok = fail(error, strerror(errno));
        remove(draft);
    }
    free(draft);
    return ok;
}
