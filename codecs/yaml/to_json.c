#include "codecs/json/write.h"
#include "codecs/yaml/convert.h"

struct converter {
    struct buffer json;
    size_t depth;
    struct buffer layout;
    struct position last;
};

static void note_place(struct converter *converter, const yaml_node_t *node)
{
    json_layout_add(&converter->layout, &converter->last, yaml_position(node->start_mark));
}

static bool write_value(struct yaml_file *file, const yaml_node_t *node,
                        struct converter *converter);

static bool write_element(struct yaml_file *file, const yaml_node_t *item, void *context)
{
    struct converter *converter = context;
    json_put(&converter->json, NULL);
    return write_value(file, item, converter);
}

static bool write_member(struct yaml_file *file, const yaml_node_t *key, const yaml_node_t *value,
                         void *context)
{
    struct converter *converter = context;
    note_place(converter, key);
    json_put(&converter->json, yaml_text(key).data);
    return write_value(file, value, converter);
}

static bool write_value(struct yaml_file *file, const yaml_node_t *node,
                        struct converter *converter)
{
    struct buffer *json = &converter->json;
    note_place(converter, node);
    if (node->type == YAML_SCALAR_NODE)
        return yaml_write_scalar(file, node, json);
    if (!yaml_check_collection(file, node))
        return false;
    /* An alias can name the value that it is part of. */
    if (++converter->depth > file->max_depth)
        return yaml_fail(file, node, "limit: nested too deeply, or part of itself");
    bool is_list = node->type == YAML_SEQUENCE_NODE;
    buffer_add_char(json, is_list ? '[' : '{');
    bool ok = is_list ? yaml_each_item(file, node, write_element, converter)
                      : yaml_each_pair(file, node, "this", write_member, converter);
    buffer_add_char(json, is_list ? ']' : '}');
    converter->depth--;
    return ok;
}

bool yaml_write_json(struct yaml_file *file, const yaml_node_t *node, struct buffer *out)
{
    struct converter converter = { .json = *out };
    bool ok = write_value(file, node, &converter);
    *out = converter.json;
    buffer_clear(&converter.layout);
    return ok;
}

static bool read_document(struct yaml_file *file, struct json_document *out)
{
    const yaml_node_t *root = yaml_file_root(file);
    if (!root || root->type != YAML_MAPPING_NODE) {
        file->fault = root ? yaml_position(root->start_mark) : (struct position){ 1, 1 };
        return error_set(file->error, "the file %smust hold a mapping of `name: value` pairs",
                         root ? "" : "is empty, but ");
    }
    struct converter converter = { 0 };
    bool ok = write_value(file, root, &converter);
    if (ok)
        *out = json_document_new(buffer_text(&converter.json), buffer_text(&converter.layout));
    buffer_clear(&converter.json);
    buffer_clear(&converter.layout);
    return ok;
}

bool yaml_decode(struct text bytes, size_t max_depth, struct place place, struct json_document *out,
                 problem_list *problems)
{
    struct error error = { 0 };
    struct yaml_file file = { .error = &error, .max_depth = max_depth };
    bool ok = yaml_file_load(&file, bytes) && read_document(&file, out);
    if (!ok) {
        place.position = file.fault;
        bool is_limit = text_starts_with(text_of(error.message), TEXT("limit: "));
        list_add(problems, problem_new(is_limit ? PROBLEM_LIMIT : PROBLEM_SYNTAX, place, "%s",
                                       error.message + (is_limit ? strlen("limit: ") : 0)));
    }
    yaml_file_clear(&file);
    error_clear(&error);
    return ok;
}

bool yaml_read_json_object(struct yaml_file *file, const yaml_node_t *node, const char *what,
                           char **out)
{
    if (yaml_is_null(node)) {
        string_replace(out, xstrdup("{}"));
        return true;
    }
    if (node->type != YAML_MAPPING_NODE)
        return yaml_fail(file, node, "%s must be a mapping, such as {} or {Solid: true}", what);
    struct buffer json = { 0 };
    bool ok = yaml_write_json(file, node, &json);
    string_replace(out, buffer_take(&json));
    return ok;
}
