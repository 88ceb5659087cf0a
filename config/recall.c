#include "config/recall.h"

#include "codecs/base/record.h"
#include "codecs/json/write.h"
#include "codecs/yaml/convert.h"
#include "config/top_settings.h"

static bool shapes_rules(const struct setting *setting)
{
    static const char *const others[] = { "profile", "limits", "ignore_problems" };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(setting->name, others[i]) == 0)
            return true;
    return setting->is_in_ruleset;
}

static bool put_setting(struct yaml_file *file, const yaml_node_t *key, const yaml_node_t *value,
                        void *json)
{
    const struct setting *setting = top_settings;
    while (setting->name && !text_equal(yaml_text(key), text_of(setting->name)))
        setting++;
    if (!setting->name || !shapes_rules(setting))
        return true;
    json_put(json, setting->name);
    return yaml_write_json(file, value, json);
}

void config_describe_rules(struct buffer *record, const struct config *config)
{
    struct buffer json = { 0 };
    struct yaml_file file;
    struct error error = { 0 };
    buffer_add_char(&json, '{');
    if (yaml_file_parse(&file, NULL, blob_text(config->yaml), &error) && yaml_file_root(&file))
        yaml_each_pair(&file, yaml_file_root(&file), "the configuration", put_setting, &json);
    buffer_add_char(&json, '}');
    record_put_text(record, buffer_text(&json));
    record_put_number(record, config->rules->partial);
    record_put_text(record, buffer_text(&config->added_stores));
    list_each (schema, &config->schema_files)
        record_put_text(record, blob_text(schema->bytes));
    yaml_file_clear(&file);
    error_clear(&error);
    buffer_clear(&json);
}

struct config *config_recall_rules(struct text record, const struct config *present,
                                   const struct config_request *command_line,
                                   bool with_added_stores, struct error *error)
{
    struct record rest = { .rest = record };
    struct text json = record_take_text(&rest);
    bool partial = record_take_bool(&rest);
    added_store_list stores = { 0 };
    for (struct record added = { .rest = record_take_text(&rest) };
         with_added_stores && record_goes_on(&added);) {
        char *name = record_need_string(&added);
        list_add(&stores, (struct added_store){ name, record_need_string(&added) });
    }
    struct config_request request = { .file = present->file,
                                      .was_untrusted = present->is_untrusted,
                                      .outlines = present->outlines,
                                      .schemas = present->schemas.given,
                                      .previous = present,
                                      .ignored = command_line->ignored,
                                      .partial = partial,
                                      .stores = &stores,
                                      .recalled_schemas = &rest };
    struct config *config = NULL;
    if (rest.is_broken || !json.data)
        error_set(error, "their record is damaged");
    else
        config = config_parse(&request, json, error);
    list_each (store, &stores) {
        free(store->name);
        free(store->definition);
    }
    list_clear(&stores);
    return config;
}
