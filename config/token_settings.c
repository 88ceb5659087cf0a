/* The `tokens` setting. */
#include "config/sections.h"

#include "codecs/base/fold.h"

#define GRANT(kind) offsetof(struct grant, patterns[kind])

const struct setting grant_settings[] = {
    { "stores", read_strings, GRANT(CATEGORY_STORES),
      .summary = "Names of stores, or patterns such as `*`." },
    { "components", read_strings, GRANT(CATEGORY_COMPONENTS),
      .summary = "Likewise, of component types." },
    { "resources", read_strings, GRANT(CATEGORY_RESOURCES), .summary = "Likewise, of resources." },
    { "files", read_bool, offsetof(struct grant, has_files),
      .summary = "`true`: all under `Common/`, and the media commands." },
    { 0 },
};

static bool read_grant(const struct given *given)
{
    struct grant *grant = given->field;
    bool ok = settings_read(given, grant_settings, grant);
    list_each (pattern, &grant->patterns[CATEGORY_STORES])
        string_replace(pattern, fold_copy(text_of(*pattern)));
    return ok;
}

const struct setting token_settings[] = {
    { "file", read_path, offsetof(struct permissions, file),
      .summary = "Required. The file that holds its password." },
    { "read", read_grant, offsetof(struct permissions, read),
      .summary = "What it may read, as below." },
    { "write", read_grant, offsetof(struct permissions, write),
      .summary = "What it may read and write." },
    { 0 },
};

static bool add_token(struct yaml_file *file, const yaml_node_t *key, const yaml_node_t *value,
                      void *context)
{
    struct given one = *(const struct given *)context;
    if (!text_is_plain(yaml_text(key), 100))
        return yaml_fail(file, key, "a token needs a short name");
    struct permissions *permissions = table_adopt(one.field, permissions_new(yaml_text(key)));
    one.value = value;
    return settings_read(&one, token_settings, permissions) &&
           (permissions->file ||
            yaml_fail(file, key, "the token %s needs a file that holds its password",
                      permissions->item.name.data));
}

bool read_tokens(const struct given *given)
{
    return yaml_each_pair(given->file, given->value, "tokens", add_token, (void *)given);
}
