#include "server/lsp/settings.h"

#include "packs/disk/paths.h"

#include <uv.h>

#include "server/lsp/message.h"

static const struct row {
    const char *name;
    bool takes_list;
} rows[LSP_SETTING_COUNT] = {
    [LSP_GAME] = { "game" },
    [LSP_OUTLINE] = { "outline", .takes_list = true },
    [LSP_SCHEMAS] = { "schemas" },
    [LSP_MODS] = { "mods", .takes_list = true },
    [LSP_IGNORE] = { "ignore", .takes_list = true },
    [LSP_CONFIG] = { "config" },
};

const char *lsp_setting_name(enum lsp_setting setting)
{
    return rows[setting].name;
}

static bool add_value(string_list *values, const json_t *json)
{
    const char *value = lsp_string(json);
    char home[MAX_PATH_BYTES];
    path_allow_share(text_of(value));
    if (value && uv_os_homedir(home, &(size_t){ sizeof home }) == 0 &&
        text_starts_with(text_of(value), TEXT("~/")))
        list_add(values, xformat("%s%s", home, value + 1));
    else if (value && *value)
        list_add(values, xstrdup(value));
    return value || json_is_null(json);
}

/* Lua's empty table may arrive as either kind of container. */
static bool read_values(string_list *values, const struct row *row, const json_t *json)
{
    if (!row->takes_list || (!json_is_array(json) && !json_is_object(json)))
        return add_value(values, json);
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!add_value(values, json_array_get(json, i)))
            return false;
    return !json_object_size(json);
}

void lsp_settings_read(struct lsp_settings *settings, const json_t *json, string_list *complaints)
{
    json = json_object_get(json, "assetd") ? json_object_get(json, "assetd") : json;
    if (json && !json_is_object(json) && !json_is_null(json) &&
        (!json_is_array(json) || json_array_size(json)))
        list_add(complaints, xstrdup("The settings must be an object, so they are not used."));
    for (size_t i = 0; i < LSP_SETTING_COUNT; i++) {
        const json_t *given = json_object_get(json, rows[i].name);
        if (!given)
            continue;
        string_list_clear(&settings->values[i]);
        if (read_values(&settings->values[i], &rows[i], given))
            continue;
        string_list_clear(&settings->values[i]);
        list_add(complaints,
                 xformat("The setting `%s` must be a string%s, so it is not used.", rows[i].name,
                         rows[i].takes_list ? " or a list of strings" : ""));
    }
}

void lsp_settings_clear(struct lsp_settings *settings)
{
    for (size_t i = 0; i < LSP_SETTING_COUNT; i++)
        string_list_clear(&settings->values[i]);
}
