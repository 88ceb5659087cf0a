#include "codecs/yaml/scalar.h"

#include "codecs/json/minify.h"
#include "codecs/json/parse.h"
#include "codecs/json/write.h"

#define CORE_TAG "tag:yaml.org,2002:"

enum type {
    TYPE_NULL,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_SEQ,
    TYPE_MAP,
    TYPE_STR,
    TYPE_OTHER,
};

static const char *const type_names[] = { "null", "bool", "int", "float", "seq", "map", "str" };

static enum type type_of_tag(const yaml_char_t *tag)
{
    const char *name = (const char *)tag;
    if (name && text_starts_with(text_of(name), TEXT(CORE_TAG)))
        for (size_t type = 0; type < COUNT_OF(type_names); type++)
            if (strcmp(name + strlen(CORE_TAG), type_names[type]) == 0)
                return (enum type)type;
    return TYPE_OTHER;
}

bool yaml_tag_means_string(const yaml_char_t *tag)
{
    return tag && (strcmp((const char *)tag, "!") == 0 || type_of_tag(tag) == TYPE_STR);
}

/* `words` has a space after each. */
static bool is_one_of(struct text text, const char *words)
{
    for (struct text rest = text_of(words); rest.length;)
        if (text_equal(text_cut(&rest, ' '), text))
            return true;
    return false;
}

static bool take_any(struct text *rest, const char *characters)
{
    bool is_there = rest->length && ascii_is_one_of(rest->data[0], characters);
    *rest = text_from(*rest, is_there);
    return is_there;
}

static bool take_digits(struct text *rest, int base)
{
    size_t count = 0;
    while (count < rest->length && ascii_hex_value(rest->data[count]) >= 0 &&
           ascii_hex_value(rest->data[count]) < base)
        count++;
    *rest = text_from(*rest, count);
    return count > 0;
}

static int base_of(struct text text)
{
    return text_starts_with(text, TEXT("0x")) ? 16 : text_starts_with(text, TEXT("0o")) ? 8 : 10;
}

static enum type type_of_number(struct text rest)
{
    int base = base_of(rest);
    if (base != 10) {
        rest = text_from(rest, 2);
        return take_digits(&rest, base) && !rest.length ? TYPE_INT : TYPE_STR;
    }
    if (is_one_of(rest, ".nan .NaN .NAN "))
        return TYPE_FLOAT;
    take_any(&rest, "+-");
    if (is_one_of(rest, ".inf .Inf .INF "))
        return TYPE_FLOAT;
    bool has_digits = take_digits(&rest, 10);
    if (has_digits && !rest.length)
        return TYPE_INT;
    if (take_any(&rest, "."))
        has_digits = take_digits(&rest, 10) || has_digits;
    if (take_any(&rest, "eE")) {
        take_any(&rest, "+-");
        has_digits = take_digits(&rest, 10) && has_digits;
    }
    return has_digits && !rest.length ? TYPE_FLOAT : TYPE_STR;
}

static enum type type_of_text(struct text text)
{
    if (text.length && (ascii_is_digit(text.data[0]) || strchr("+-.", text.data[0])))
        return type_of_number(text);
    return !text.length || is_one_of(text, "~ null Null NULL ")   ? TYPE_NULL
           : is_one_of(text, "true True TRUE false False FALSE ") ? TYPE_BOOL
                                                                  : TYPE_STR;
}

/* A tag that is not the core schema's counts for nothing. */
static enum type type_of(const yaml_node_t *scalar)
{
    enum type tagged = type_of_tag(scalar->tag);
    if (tagged < TYPE_STR)
        return tagged;
    return scalar->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? type_of_text(yaml_text(scalar))
                                                                : TYPE_STR;
}

bool yaml_is_null(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE && type_of(node) == TYPE_NULL &&
           type_of_text(yaml_text(node)) == TYPE_NULL;
}

bool yaml_to_integer(struct text text, int64_t *out)
{
    int base = base_of(text);
    if (base == 10)
        return text_to_integer(
            text_from(text, text_starts_with(text, TEXT("+")) && type_of_number(text) == TYPE_INT),
            out);
    if (type_of_number(text) != TYPE_INT)
        return false;
    *out = 0;
    for (size_t i = 2; i < text.length; i++) {
        if (*out > INT64_MAX / base)
            return false;
        *out = *out * base + ascii_hex_value(text.data[i]);
    }
    return true;
}

/* A decimal that does not fit 64 bits becomes the nearest double, as it does in a JSON file. */
static bool write_number(struct buffer *out, struct text text, enum type type)
{
    int64_t integer;
    if (type == TYPE_INT && yaml_to_integer(text, &integer)) {
        buffer_add_integer(out, integer);
        return true;
    }
    struct buffer decimal = { 0 };
    buffer_add_string(&decimal, text.data[0] == '-' ? "-0" : "0");
    take_any(&text, "+-");
    buffer_add(&decimal, text);
    if (!strpbrk(buffer_string(&decimal), ".eE"))
        buffer_add_string(&decimal, ".0");
    struct minified word = { 0 };
    json_minify(buffer_text(&decimal), 0, SIZE_MAX, &word);
    bool ok = json_canonicalize(buffer_text(&word.json), false, out, NULL) == JSON_PARSED;
    minified_clear(&word);
    buffer_clear(&decimal);
    return ok;
}

bool yaml_write_scalar(struct yaml_file *file, const yaml_node_t *node, struct buffer *out)
{
    struct text text = yaml_text(node);
    enum type type = type_of(node);
    if (type == TYPE_STR) {
        json_write_string(out, text);
        return true;
    }
    enum type written = type_of_text(text);
    if (written != type && (type != TYPE_FLOAT || written != TYPE_INT || base_of(text) != 10))
        return yaml_fail(file, node, "\"%.*s\" is no !!%s", TEXT_SHOWN(text), type_names[type]);
    if (type == TYPE_NULL || type == TYPE_BOOL) {
        buffer_add_string(out, type == TYPE_NULL       ? "null"
                               : text_is(text, "true") ? "true"
                                                       : "false");
        return true;
    }
    return write_number(out, text, type) ||
           yaml_fail(file, node,
                     "%.*s is no finite number that fits 64 bits; put it in quotes if it is text",
                     TEXT_SHOWN(text));
}

bool yaml_check_collection(struct yaml_file *file, const yaml_node_t *node)
{
    enum type tagged = type_of_tag(node->tag);
    bool is_list = node->type == YAML_SEQUENCE_NODE;
    return tagged == TYPE_OTHER || tagged == (is_list ? TYPE_SEQ : TYPE_MAP) ||
           yaml_fail(file, node, "a %s is no !!%s", is_list ? "list" : "mapping",
                     type_names[tagged]);
}
