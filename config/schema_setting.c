/* The `schema` of a store or a component. */
#include "config/sections.h"

#include "codecs/schema/schema.h"
#include "codecs/yaml/convert.h"
#include "packs/disk/files.h"

#include <errno.h>

static int load_file(void *context, const char *path, struct buffer *out)
{
    struct config *config = context;
    enum path_kind kind = path_kind(path, LINKS_FOLLOWED);
    int failure = kind == PATH_FILE || kind == PATH_MISSING ? config_read_file(path, out) : EINVAL;
    if (failure)
        return failure;
    list_add(&config->schema_files,
             (struct schema_file){ xstrdup(path), blob_new(buffer_text(out)) });
    buffer_add(&config->rule_settings, buffer_text(out));
    return 0;
}

/* Links are left as they are, so that repointing one is seen. */
static char *make_absolute(const char *path)
{
    char *here = path_real(".");
    char *absolute = path_resolve(here ? here : "/", text_of(path));
    free(here);
    return absolute;
}

bool read_schema(const struct given *given)
{
    struct config *config = given->config;
    bool is_in_place = given->value->type == YAML_MAPPING_NODE;
    struct text written = TEXT(DEFAULT_CONFIG_FILE);
    if (!is_in_place && !given_text(given, given->value, &written))
        return false;
    char *path = path_resolve(config->folder, written);
    char *absolute = make_absolute(path);
    struct buffer bytes = { 0 };
    struct error error = { 0 };
    int failure = is_in_place ? 0 : load_file(config, path, &bytes);
    bool ok = is_in_place ? yaml_write_json(given->file, given->value, &bytes)
                          : !failure || yaml_fail(given->file, given->value,
                                                  "cannot read the schema %s: %s", path,
                                                  errno_text(failure));
    if (ok) {
        const struct schema **schema = given->field;
        shared_unref(*schema);
        *schema = schema_compile(&(struct schema_source){ is_in_place ? "as JSON" : path, absolute,
                                                          buffer_text(&bytes), load_file, config },
                                 &error);
        ok = *schema ||
             yaml_fail(given->file, given->value, "the schema cannot be used: %s", error.message);
    }
    error_clear(&error);
    buffer_clear(&bytes);
    free(absolute);
    free(path);
    return ok;
}
