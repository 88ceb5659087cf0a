/* The outlines that a configuration names. */
#include "config/sections.h"

#include "codecs/base/hash.h"
#include "codecs/game/outline.h"
#include "packs/disk/files.h"

#include <errno.h>

enum {
    MAX_OUTLINE_BYTES = 64 << 20
};

/* As a pattern that matches it alone. */
static char *quote_pattern(const char *name)
{
    struct buffer pattern = { 0 };
    for (; *name; name++)
        buffer_format(&pattern, "%s%c", strchr("*?[\\", *name) ? "\\" : "", *name);
    return buffer_take(&pattern);
}

static bool read_one(struct config *config, struct outline *outline, const char *path,
                     struct error *error)
{
    struct file_status status;
    struct buffer bytes = { 0 };
    int failure = path_status(path, LINKS_FOLLOWED, &status);
    bool is_plain = failure || status.kind == PATH_FILE;
    if (!failure && is_plain)
        failure = file_read_named(path, MAX_OUTLINE_BYTES, &bytes);
    bool ok = (!failure && is_plain) ||
              error_set(error, "cannot read the outline %s: %s", path,
                        !is_plain          ? "it is not a plain file"
                        : failure == EFBIG ? "it is larger than 64 MiB; an outline is what `assetd "
                                             "outline` prints, and not the pack itself"
                                           : errno_text(failure));
    ok = ok && outline_read(outline, config->rules, path, buffer_text(&bytes), error);
    if (ok) {
        list_add(&config->outline_stamps, stamp_of(&status));
        config->outline_digest = hash_lasting(config->outline_digest, buffer_text(&bytes));
    }
    buffer_clear(&bytes);
    return ok;
}

bool config_read_outlines(struct config *config, struct error *error)
{
    if (!config->outlines.count)
        return true;
    struct outline *outline = outline_new();
    config->rules->outline = outline;
    list_each (path, &config->outlines)
        if (!read_one(config, outline, *path, error))
            return false;
    list_each (pack, &outline->packs)
        list_add(&config->packs.provided, quote_pattern(*pack));
    return true;
}

bool config_outlines_may_differ(const struct config *config)
{
    for (size_t i = 0; i < config->outlines.count; i++) {
        struct file_status status;
        if (path_status(config->outlines.items[i], LINKS_FOLLOWED, &status) ||
            !stamps_equal(stamp_of(&status), config->outline_stamps.items[i]))
            return true;
    }
    return false;
}
