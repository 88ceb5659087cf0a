/* A ---@meta file for the Lua language server, with the types that the Lua client hands out. For
 * the store Block, and likewise for each media type:
 *
 *     assetd.store.Block           game.stores.Block
 *     assetd.store_handle.Block    what its load gives, and its get_asset takes
 *     assetd.asset.Block           what get_asset gives; assetd.asset.Block.Sounds is a member's */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/media/product.h"
#include "codecs/scene/component.h"
#include "codecs/schema/nodes.h"
#include "store/editor/editor.h"
#include "store/editor/shape.h"

/* For one store or component type. What lies beyond is `any`. */
enum {
    MAX_DEPTH = 12,
    MAX_CLASSES = 500,
};

/* Methods are functions and not fields, or a plain table would not fit where a reference does. */
static const char prelude[] =
    "---@meta\n"
    "-- Written by `assetd schema`, which replaces it on each run.\n\n"
    "---@class assetd.Null\n\n"
    "---A proxy: each read and write goes to the daemon.\n"
    "---@class assetd.Reference\nlocal Reference = {}\n"
    "---@param key string|integer\n---@return any\nfunction Reference:get(key) end\n"
    "---@param key string|integer\n---@param value any\nfunction Reference:set(key, value) end\n"
    "---@return any\nfunction Reference:plain() end\n"
    "---@param value any\nfunction Reference:assign(value) end\n"
    "---@generic T\n---@param self T\n---@return T\nfunction Reference:clone() end\n"
    "function Reference:release() end\n"
    "---@return integer\nfunction Reference:len() end\n"
    "---@return fun(): string|integer, any\nfunction Reference:pairs() end\n"
    "---@return fun(): integer, any\nfunction Reference:ipairs() end\n\n"
    "---@class assetd.Handle\nlocal Handle = {}\n"
    "---@return boolean\nfunction Handle:is_loaded() end\n"
    "---@return \"unloaded\"|\"requested\"|\"loading\"|\"loaded\"|\"failed\"\n"
    "function Handle:load_state() end\n"
    "---@return string\nfunction Handle:asset_path() end\n"
    "function Handle:release() end\n\n"
    "---@class assetd.MediaHandle: assetd.Handle\n\n"
    "---@class assetd.MediaOptions\n"
    "---@field pixels? boolean\n---@field metadata? boolean\n"
    "---@field importer? string\n---@field owner? assetd.MediaHandle\n\n"
    "---What MEDIA.INFO says.\n"
    "---@class assetd.MediaFacts: assetd.Reference\n"
    "---@field handle integer\n---@field path string\n---@field state string\n"
    "---@field revision integer\n---@field [string] any\n\n";

/* In these three, $ stands for the type's name. */
static const char store_classes[] =
    "---@class assetd.store_handle.$: assetd.Handle\n---@field key string\n\n"
    "---@class assetd.store.$\n"
    "---@field load fun(self, key: string): assetd.store_handle.$\n"
    "---@field add_asset fun(self, key: string, value: table): assetd.store_handle.$\n"
    "---@field get_asset fun(self, handle: assetd.store_handle.$): assetd.asset.$\n"
    "---@field get fun(self, key_or_index: string|integer): table?\n"
    "---@field index_of fun(self, key: string): integer?\n"
    "---@field tagged fun(self, tag: string): string[]\n\n";

static const char media_classes[] =
    "---@class assetd.media_handle.$: assetd.MediaHandle\n\n"
    "---@class assetd.media.$\n"
    "---@field load fun(self, path: string, options?: assetd.MediaOptions): assetd.media_handle.$\n"
    "---@field add_asset fun(self, path: string, bytes: string, options?: assetd.MediaOptions): "
    "assetd.media_handle.$\n"
    "---@field get_asset fun(self, handle: assetd.media_handle.$): assetd.MediaFacts\n\n";

/* So that a table may leave out the fields that have defaults, though a reference has them all. */
static const char component_class[] = "---@class (partial) assetd.component.$: assetd.fields.$\n\n";

static const char *const reference_methods[] = { "get",     "set", "plain", "assign", "clone",
                                                 "release", "len", "pairs", "ipairs" };

enum kind {
    KIND_STRING,
    KIND_INTEGER,
    KIND_NUMBER,
    KIND_BOOLEAN,
    KIND_NULL,
    KIND_ARRAY,
    KIND_OBJECT,
    KIND_COUNT,
};

static const char *const kind_names[KIND_COUNT] = { "string", "integer", "number", "boolean",
                                                    "null",   "array",   "object" };

/* One place in a value. */
struct spot {
    struct shape shape;
    struct text example; /* A component's default there, or none. */
    char *class_name;    /* If it is an object. */
    int depth;
};

struct writer {
    struct buffer *out;
    LIST(struct spot) classes; /* Those begun, so that a recursive schema names its own class. */
};

static void spot_clear(struct spot *spot)
{
    shape_clear(&spot->shape);
    free(spot->class_name);
}

static bool is_word_character(char c)
{
    return c == '_' || ascii_is_digit(c) || ascii_is_letter(c);
}

/* Names come from users. So only word characters pass, and any other byte is spelled in hex. */
static char *join_name(const char *prefix, struct text name)
{
    struct buffer joined = { 0 };
    buffer_add_string(&joined, prefix);
    for (size_t i = 0; i < name.length; i++) {
        if (is_word_character(name.data[i]))
            buffer_add_char(&joined, name.data[i]);
        else
            buffer_format(&joined, "_%02X", (unsigned char)name.data[i]);
    }
    return buffer_take(&joined);
}

/* JSON escapes whatever could end a string or a line, and Lua's escapes differ. */
static bool can_quote(struct text escaped)
{
    return !text_contains(escaped, TEXT("\\"));
}

/* False, with nothing written, for a name that cannot be spelled. */
static bool start_field(struct buffer *out, struct text escaped, bool is_optional)
{
    static const char *const visibilities[] = { "public", "protected", "private", "package" };
    if (!can_quote(escaped))
        return false;
    bool is_word = escaped.length && !ascii_is_digit(escaped.data[0]);
    for (size_t i = 0; i < escaped.length; i++)
        is_word = is_word && is_word_character(escaped.data[i]);
    for (size_t i = 0; i < COUNT_OF(visibilities); i++)
        is_word = is_word && !text_equal(escaped, text_of(visibilities[i]));
    buffer_add_string(out, is_word ? "---@field " : "---@field [\"");
    buffer_add(out, escaped);
    buffer_format(out, "%s%s ", is_word ? "" : "\"]", is_optional ? "?" : "");
    return true;
}

/* After other text and on the same line, so that it can be neither code nor an annotation. */
static void end_line(struct buffer *out, const struct shape *shape)
{
    char *description = json_string_copy(shape_keyword(shape, "description", true));
    if (description) {
        for (char *at = description; *at; at++)
            if ((unsigned char)*at < ' ')
                *at = ' ';
        buffer_format(out, " # %s", description);
    }
    buffer_add_char(out, '\n');
    free(description);
}

static unsigned kind_named(struct text name)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (text_is(name, kind_names[kind]))
            return 1U << kind;
    return 0;
}

static unsigned kind_of_value(struct text value)
{
    return value.data ? kind_named(text_of(json_type_name(value))) : 0;
}

static unsigned kinds_named(struct text names)
{
    unsigned kinds = 0;
    for (struct json_cursor name = json_enter_one_or_many(names); names.data && json_step(&name);)
        kinds |= is_json_string(name.value) ? kind_named(json_unquote(name.value)) : 0;
    return kinds;
}

static unsigned kinds_implied(const struct shape *shape)
{
    unsigned kinds = 0;
    list_each (node, &shape->schemas) {
        struct text body = (*node)->body;
        kinds |= kinds_named(json_member(body, TEXT("type")));
        kinds |= kind_of_value(json_member(body, TEXT("const")));
        for (struct json_cursor choice = json_enter(json_member(body, TEXT("enum")));
             json_step(&choice);)
            kinds |= kind_of_value(choice.value);
        kinds |= node_keyword(*node, KEYWORD_PROPERTIES) ? 1U << KIND_OBJECT : 0;
        kinds |= node_keyword(*node, KEYWORD_ITEMS) || node_keyword(*node, KEYWORD_PREFIX_ITEMS)
                     ? 1U << KIND_ARRAY
                     : 0;
    }
    /* An inline asset is served as its key. */
    list_each (rule, &shape->rules) {
        kinds |= (*rule)->rule.role != ROLE_NONE ? 1U << KIND_STRING : 0;
        kinds |= (*rule)->members.count || (*rule)->values || (*rule)->keys ? 1U << KIND_OBJECT : 0;
        kinds |= (*rule)->elements ? 1U << KIND_ARRAY : 0;
    }
    return kinds;
}

static unsigned kinds_of(const struct spot *spot)
{
    unsigned kinds = kinds_named(shape_keyword(&spot->shape, "type", false));
    kinds = kinds ? kinds : kinds_implied(&spot->shape);
    return kinds || is_json_null(spot->example) ? kinds : kind_of_value(spot->example);
}

static bool write_choices(struct buffer *out, const struct shape *shape)
{
    size_t start = out->length;
    for (struct json_cursor choice = json_enter(shape_keyword(shape, "enum", false));
         json_step(&choice);) {
        if (!is_json_string(choice.value) || !can_quote(choice.value)) {
            out->length = start;
            break;
        }
        buffer_add_string(out, out->length > start ? "|" : "");
        buffer_add(out, choice.value);
    }
    return out->length > start;
}

static void write_type(struct writer *writer, struct buffer *out, const struct spot *spot);

static struct spot spot_inside(const struct spot *outer, enum shape_part part, struct text name)
{
    struct json_cursor first = json_enter(outer->example);
    struct text example = name.data ? json_member(outer->example, name)
                          : part == SHAPE_ELEMENTS && json_step(&first) ? first.value
                                                                        : NO_TEXT;
    char *prefix = xformat("%s.", outer->class_name);
    struct spot inner = { shape_inside(&outer->shape, part, name), example,
                          join_name(prefix, name.data ? name : TEXT("_each")), outer->depth + 1 };
    free(prefix);
    return inner;
}

static void list_required(const struct spot *spot, struct table *names)
{
    for (size_t i = 0; i < spot->shape.certain; i++) {
        const struct keyword *required =
            node_keyword(spot->shape.schemas.items[i], KEYWORD_REQUIRED);
        for (struct json_cursor name = json_enter(required ? required->value : NO_TEXT);
             json_step(&name);)
            table_add_name(names, json_unquote(name.value));
    }
    for (struct json_cursor field = json_enter(spot->example);
         field.in_object && json_step(&field);)
        table_add_name(names, field.name);
}

static void write_field(struct writer *writer, struct buffer *out, const struct spot *spot,
                        struct text name, bool is_required)
{
    /* Reading such a name gives the method. */
    for (size_t i = 0; i < COUNT_OF(reference_methods); i++)
        if (text_equal(name, text_of(reference_methods[i])))
            return;
    if (!start_field(out, name, !is_required))
        return;
    struct spot member = spot_inside(spot, SHAPE_MEMBER, name);
    write_type(writer, out, &member);
    end_line(out, &member.shape);
    spot_clear(&member);
}

static void write_class(struct writer *writer, const struct spot *spot)
{
    struct buffer class = { 0 };
    string_list names = { 0 };
    for (struct json_cursor field = json_enter(spot->example);
         field.in_object && json_step(&field);)
        list_add(&names, text_copy(field.name));
    bool is_closed = names.count || shape_is_closed(&spot->shape);
    shape_list_members(&spot->shape, &names);
    buffer_format(&class, "---@class %s: assetd.Reference", spot->class_name);
    end_line(&class, &spot->shape);
    struct table required = { 0 };
    list_required(spot, &required);
    list_each (name, &names)
        write_field(writer, &class, spot, text_of(*name),
                    table_find(&required, text_of(*name)) != NULL);
    table_clear(&required);
    struct spot others = spot_inside(spot, SHAPE_VALUES, NO_TEXT);
    if (!is_closed || others.shape.schemas.count) {
        buffer_add_string(&class, "---@field [string] ");
        write_type(writer, &class, &others);
        end_line(&class, &others.shape);
    }
    buffer_format(writer->out, "%s\n", buffer_string(&class));
    spot_clear(&others);
    string_list_clear(&names);
    buffer_clear(&class);
}

static bool is_same_spot(const struct spot *a, const struct spot *b)
{
    bool is_same = a->example.data == b->example.data && a->shape.certain == b->shape.certain &&
                   a->shape.schemas.count == b->shape.schemas.count &&
                   a->shape.rules.count == b->shape.rules.count;
    for (size_t i = 0; is_same && i < a->shape.schemas.count; i++)
        is_same = a->shape.schemas.items[i] == b->shape.schemas.items[i];
    for (size_t i = 0; is_same && i < a->shape.rules.count; i++)
        is_same = a->shape.rules.items[i] == b->shape.rules.items[i];
    return is_same;
}

/* Writes the class if it is new. The name is borrowed. */
static const char *class_of(struct writer *writer, const struct spot *spot)
{
    list_each (known, &writer->classes)
        if (is_same_spot(known, spot))
            return known->class_name;
    if (writer->classes.count == MAX_CLASSES)
        return "any";
    struct spot kept = { { .certain = spot->shape.certain },
                         spot->example,
                         xstrdup(spot->class_name) };
    list_each (node, &spot->shape.schemas)
        list_add(&kept.shape.schemas, *node);
    list_each (rule, &spot->shape.rules)
        list_add(&kept.shape.rules, *rule);
    list_add(&writer->classes, kept);
    write_class(writer, spot);
    return spot->class_name;
}

static void write_array(struct writer *writer, struct buffer *out, const struct spot *spot)
{
    struct spot element = spot_inside(spot, SHAPE_ELEMENTS, NO_TEXT);
    buffer_add_char(out, '(');
    write_type(writer, out, &element);
    buffer_add_string(out, ")[]|assetd.Reference");
    spot_clear(&element);
}

static void write_type(struct writer *writer, struct buffer *out, const struct spot *spot)
{
    unsigned kinds = spot->depth < MAX_DEPTH ? kinds_of(spot) : 0;
    if (!kinds)
        buffer_add_string(out, "any");
    if (!kinds || write_choices(out, &spot->shape))
        return;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!(kinds & 1U << kind))
            continue;
        if (kind == KIND_OBJECT)
            buffer_add_string(out, class_of(writer, spot));
        else if (kind == KIND_ARRAY)
            write_array(writer, out, spot);
        else
            buffer_add_string(out, kind == KIND_NULL ? "assetd.Null" : kind_names[kind]);
        buffer_add_string(out, kinds >> kind > 1 ? "|" : "");
    }
}

/* Clears the spot. */
static void write_classes(struct buffer *out, struct spot root)
{
    struct writer writer = { out };
    class_of(&writer, &root);
    list_each (class, &writer.classes)
        spot_clear(class);
    list_clear(&writer.classes);
    spot_clear(&root);
}

static void write_template(struct buffer *out, const char *template, struct text name)
{
    char *word = join_name("", name);
    for (const char *at = template; *at; at++)
        buffer_add(out, *at == '$' ? text_of(word) : (struct text){ at, 1 });
    free(word);
}

/* A field of `index`, whose type is the class of that name. */
static void add_to_index(struct buffer *index, const char *template, struct text name)
{
    struct buffer escaped = { 0 };
    json_escape(&escaped, name);
    if (start_field(index, buffer_text(&escaped), false))
        write_template(index, template, name);
    buffer_clear(&escaped);
}

static void write_media(struct buffer *out, struct buffer *index)
{
    buffer_add_string(index, "---@class assetd.Media\n");
    for (enum media_type type = 0; type < MEDIA_TYPE_COUNT; type++) {
        if (type == MEDIA_BATCH || type == MEDIA_ALLOC)
            continue;
        char *name =
            xformat("%c%s", *media_type_names[type] - 'a' + 'A', media_type_names[type] + 1);
        write_template(out, media_classes, text_of(name));
        add_to_index(index, "assetd.media.$\n", text_of(name));
        free(name);
    }
}

static void write_stores(struct buffer *out, struct buffer *index, const struct ruleset *rules)
{
    buffer_add_string(index, "\n---@class assetd.Stores\n");
    list_each (type, &rules->load_order) {
        struct text name = text_of((*type)->name);
        write_classes(out, (struct spot){ shape_of((*type)->schema, &(*type)->fields), NO_TEXT,
                                          join_name("assetd.asset.", name) });
        write_template(out, store_classes, name);
        add_to_index(index, "assetd.store.$\n", name);
    }
}

static void write_components(struct buffer *out, struct buffer *index, const struct ruleset *rules)
{
    component_type_list types = { 0 };
    component_types_list(rules, &types);
    buffer_add_string(index, "\n---@class assetd.Components\n");
    list_each (type, &types) {
        struct text name = (*type)->item.name;
        write_classes(out,
                      (struct spot){ shape_of((*type)->schema, NULL), text_of((*type)->defaults),
                                     join_name("assetd.fields.", name) });
        write_template(out, component_class, name);
        add_to_index(index, "assetd.component.$\n", name);
    }
    list_clear(&types);
}

void lua_annotations_write(struct buffer *out, const struct ruleset *rules)
{
    struct buffer index = { 0 };
    buffer_add_string(out, prelude);
    write_media(out, &index);
    write_stores(out, &index, rules);
    write_components(out, &index, rules);
    buffer_add(out, buffer_text(&index));
    buffer_clear(&index);
}
