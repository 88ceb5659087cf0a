/* The `schema` of a store or a component. */
#include "config/sections.h"

#include "codecs/schema/fill.h"
#include "codecs/yaml/convert.h"
#include "config/trust.h"
#include "packs/disk/files.h"

#include <errno.h>

#define IN_PLACE "as JSON"

static bool is_same_file(const char *path, const char *other)
{
    return other && paths_are_one_file(path, other);
}

/* Even one that happens to be a valid schema, which problems would then quote. */
static bool holds_a_password(const struct config *config, const char *path)
{
    table_each (const struct permissions, permissions, &config->permissions)
        if (is_same_file(path, permissions->file))
            return true;
    return is_same_file(path, config->token_file) ||
           is_same_file(path, config->publish.password_file);
}

static int take_recalled(struct record *schemas, struct buffer *out)
{
    struct text bytes = record_take_text(schemas);
    buffer_add(out, bytes);
    return bytes.data ? 0 : ENOENT;
}

static int load_file(void *context, const char *path, struct buffer *out)
{
    struct config *config = context;
    int failure = config->recalled_schemas         ? take_recalled(config->recalled_schemas, out)
                  : holds_a_password(config, path) ? EACCES
                                                   : config_read_plain_file(path, out);
    if (failure)
        return failure;
    list_add(&config->schema_files,
             (struct schema_file){ xstrdup(path), blob_new(buffer_text(out)) });
    buffer_add(&config->rule_settings, buffer_text(out));
    return 0;
}

static int load_named(void *config, const char *uri_form, struct buffer *out)
{
    char *path = path_from_uri_form(NO_TEXT, uri_form);
    int failure = load_file(config, path, out);
    free(path);
    return failure;
}

/* In the form of a URI. Links are left as they are, so that repointing one is seen. */
static char *make_absolute(const char *path)
{
    char *here = path_real(".");
    char *absolute = path_resolve(here ? here : "/", text_of(path));
    free(here);
    string_replace(&absolute, path_to_uri_form(absolute));
    return absolute;
}

static const char *explain(const struct config *config, const char *path, int failure)
{
    return holds_a_password(config, path) ? "it holds a password"
           : failure == EINVAL            ? "it is not a plain file"
                                          : errno_text(failure);
}

/* A client or a stranger's file can name any file as a schema, and must not learn its text. */
static bool may_quote(const struct config *config, const char *path)
{
    return !config->reads_for_client && trust_allows_path(config, path);
}

/* Cuts an error down to its place and `gist`, unless it is in the configuration's own text. */
static void withhold_text(const struct config *config, size_t first_file, const char *gist,
                          struct error *error)
{
    bool is_safe = true;
    for (size_t i = first_file; i < config->schema_files.count; i++)
        is_safe = is_safe && may_quote(config, config->schema_files.items[i].path);
    if (is_safe || text_starts_with(text_of(error->message), TEXT(IN_PLACE ":")))
        return;
    const char *place_end = text_find(text_of(error->message), TEXT(": "));
    error_set(
        error,
        "%.*s: %s; to see why, list it in a configuration and name that with `assetd check -c`",
        place_end ? (int)(place_end - error->message) : 0, error->message, gist);
}

static void warn_of_misfit(struct config *config, const char *misfit)
{
    struct error error = { 0 };
    error_set(&error, "%s", misfit);
    withhold_text(config, 0, "it does not fit", &error);
    struct problem *problem = problem_new(PROBLEM_CONFIG, (struct place){ .file = config->file },
                                          "a default is not filled in: %s", error.message);
    problem->severity = SEVERITY_WARNING;
    list_add(&config->warnings, problem);
    error_clear(&error);
}

bool prepare_schema_defaults(const struct given *given, const struct schema *schema)
{
    struct error error = { 0 };
    string_list misfits = { 0 };
    bool ok = schema_prepare_defaults(schema, &misfits, &error);
    list_each (misfit, &misfits)
        warn_of_misfit(given->config, *misfit);
    string_list_clear(&misfits);
    if (ok)
        return true;
    withhold_text(given->config, 0, "this is not a valid schema", &error);
    yaml_fail(given->file, given->value, "the schema's defaults cannot be used: %s", error.message);
    error_clear(&error);
    return false;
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
    size_t first_file = config->schema_files.count;
    int failure = is_in_place ? 0 : load_file(config, path, &bytes);
    bool ok = is_in_place ? yaml_write_json(given->file, given->value, &bytes)
                          : !failure || yaml_fail(given->file, given->value,
                                                  "cannot read the schema %s: %s", path,
                                                  explain(config, path, failure));
    if (ok) {
        const struct schema **schema = given->field;
        shared_unref(*schema);
        if (!config->schema_cache)
            config->schema_cache = schema_cache_new();
        *schema =
            schema_compile(&(struct schema_source){ is_in_place ? IN_PLACE : path, absolute,
                                                    buffer_text(&bytes), load_named, config,
                                                    is_in_place ? NULL : config->schema_cache },
                           &error);
        if (!*schema)
            withhold_text(config, first_file, "this is not a valid schema", &error);
        ok = *schema ||
             yaml_fail(given->file, given->value, "the schema cannot be used: %s", error.message);
    }
    error_clear(&error);
    buffer_clear(&bytes);
    free(absolute);
    free(path);
    return ok;
}
