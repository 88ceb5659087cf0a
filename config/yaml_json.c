#include "config/yaml_json.h"

#include "codecs/json/minify.h"
#include "codecs/json/parse.h"
#include "codecs/json/write.h"

/* An alias can name the value that it is part of. */
enum {
    MAX_DEPTH = 64
};

struct converter {
    struct buffer json;
    int depth;
};

static bool write_literal(struct buffer *out, struct text text)
{
    if (!text.length || !strchr("0123456789+-tTfF", text.data[0]))
        return false;
    struct minified word = { 0 };
    struct json_parse_error unused;
    json_minify(text, 0, SIZE_MAX, &word);
    bool ok = word.last.text.length == text.length &&
              json_canonicalize(buffer_text(&word.json), false, out, &unused) == JSON_PARSED;
    minified_clear(&word);
    return ok;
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
    json_put(&converter->json, yaml_text(key).data);
    return write_value(file, value, converter);
}

static bool write_value(struct yaml_file *file, const yaml_node_t *node,
                        struct converter *converter)
{
    struct buffer *json = &converter->json;
    if (node->type == YAML_SCALAR_NODE) {
        if (yaml_is_null(node))
            buffer_add(json, TEXT("null"));
        else if (node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
                 !write_literal(json, yaml_text(node)))
            json_write_string(json, yaml_text(node));
        return true;
    }
    if (++converter->depth > MAX_DEPTH)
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
