#include "codecs/yaml/file.h"

#include "codecs/base/encoding.h"
#include "codecs/base/table.h"
#include "codecs/yaml/pasting.h"
#include "codecs/yaml/scalar.h"

enum {
    USUAL_DEPTH = 64,
    VISITS_OF_ALIASES = 1000000,
    /* libyaml looks each alias up in a plain list of anchors. */
    MAX_ANCHORS = 1000,
};

struct position yaml_position(yaml_mark_t mark)
{
    return (struct position){ (uint32_t)mark.line + 1, (uint32_t)mark.column + 1 };
}

static bool fail_at(struct yaml_file *file, struct position at, const char *message)
{
    file->fault = at;
    return file->name
               ? error_set(file->error, "%s:%u:%u: %s", file->name, at.line, at.column, message)
               : error_set(file->error, "%s", message);
}

bool yaml_fail(struct yaml_file *file, const yaml_node_t *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    if (text_contains(yaml_text(node), TEXT("\u00a0")))
        string_replace(&message, xformat("%s; this has a no-break space (U+00A0)", message));
    fail_at(file, yaml_position(node->start_mark), message);
    free(message);
    return false;
}

static struct text line_of(struct text text, size_t line)
{
    for (; line && text.data; line--)
        text_cut(&text, '\n');
    return text_cut(&text, '\n');
}

static bool check_slip(struct yaml_file *file, struct slip slip)
{
    bool ok = !slip.message || fail_at(file, slip.position, slip.message);
    free(slip.message);
    return ok;
}

static bool fail_parser(struct yaml_file *file, const yaml_parser_t *parser, struct text text)
{
    yaml_mark_t mark = parser->problem_mark;
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset && i < text.length; i++)
            mark = text.data[i] == '\n'
                       ? (yaml_mark_t){ .line = mark.line + 1 }
                       : (yaml_mark_t){ .line = mark.line, .column = mark.column + 1 };
    if (!check_slip(file, slip_find_in_text(text, yaml_position(mark).line)))
        return false;
    struct buffer message = { 0 };
    buffer_format(&message, "not valid YAML: %s",
                  parser->problem ? parser->problem : "unknown fault");
    if (parser->context)
        buffer_format(&message, " %s at line %zu", parser->context, parser->context_mark.line + 1);
    struct text line = line_of(text, mark.line);
    if (text_contains(line, TEXT("\t")))
        buffer_add_string(&message, "; YAML is indented with spaces, not tabs");
    else if (text_contains(line, TEXT("\u00a0")))
        buffer_add_string(&message, "; this line has a no-break space (U+00A0)");
    fail_at(file, yaml_position(mark), buffer_string(&message));
    buffer_clear(&message);
    return false;
}

static void start_parser(yaml_parser_t *parser, struct text text)
{
    if (!yaml_parser_initialize(parser))
        out_of_memory();
    yaml_parser_set_input_string(parser, (const unsigned char *)text.data, text.length);
}

struct tally {
    size_t max_depth;
    int depth;
    int documents;
    int anchors;
    int nodes;
    LIST(int) tagged_strings; /* By their numbers in the tree, which are in the file's order. */
};

static const char *tally_event(struct tally *tally, const yaml_event_t *event)
{
    bool is_sequence = event->type == YAML_SEQUENCE_START_EVENT;
    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    tally->depth += is_sequence || is_mapping;
    tally->depth -= event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT;
    tally->documents += event->type == YAML_DOCUMENT_START_EVENT;
    tally->anchors += (is_sequence && event->data.sequence_start.anchor) ||
                      (is_mapping && event->data.mapping_start.anchor) ||
                      (event->type == YAML_SCALAR_EVENT && event->data.scalar.anchor);
    tally->nodes += is_sequence || is_mapping || event->type == YAML_SCALAR_EVENT;
    if (event->type == YAML_SCALAR_EVENT && yaml_tag_means_string(event->data.scalar.tag))
        list_add(&tally->tagged_strings, tally->nodes);
    if ((size_t)tally->depth > tally->max_depth)
        return "limit: nested too deeply";
    if (tally->anchors > MAX_ANCHORS)
        return "limit: too many anchors";
    return tally->documents > 1 ? "a second YAML document starts here, but only one is read" : NULL;
}

/* libyaml takes quadratic time on deep nesting, so that is refused before a tree is built. */
static bool check_shape(struct yaml_file *file, struct text text, struct tally *tally)
{
    yaml_parser_t parser;
    start_parser(&parser, text);
    bool ok = true;
    for (bool more = true; ok && more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = fail_parser(file, &parser, text);
            break;
        }
        const char *complaint = tally_event(tally, &event);
        ok = !complaint || fail_at(file, yaml_position(event.start_mark), complaint);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok;
}

bool yaml_file_parse(struct yaml_file *file, const char *name, struct text bytes,
                     struct error *error)
{
    *file = (struct yaml_file){ .name = name, .error = error, .max_depth = USUAL_DEPTH };
    return yaml_file_load(file, bytes);
}

bool yaml_file_load(struct yaml_file *file, struct text bytes)
{
    struct unicode_text unicode = { 0 };
    file->visits_left = VISITS_OF_ALIASES + bytes.length;
    bool ok = encoding_decode(bytes, &unicode) || fail_at(file, unicode.fault, unicode.complaint);
    struct tally tally = { .max_depth = file->max_depth };
    if (ok && (ok = check_shape(file, unicode.text, &tally))) {
        yaml_parser_t parser;
        start_parser(&parser, unicode.text);
        ok = yaml_parser_load(&parser, &file->document) || fail_parser(file, &parser, unicode.text);
        yaml_parser_delete(&parser);
    }
    for (size_t i = 0; ok && i < tally.tagged_strings.count; i++)
        yaml_document_get_node(&file->document, tally.tagged_strings.items[i])->data.scalar.style =
            YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    ok = ok && check_slip(file, slip_find_in_tree(&file->document));
    list_clear(&tally.tagged_strings);
    buffer_clear(&unicode.converted);
    return ok;
}

void yaml_file_clear(struct yaml_file *file)
{
    yaml_document_delete(&file->document);
}

const yaml_node_t *yaml_file_root(struct yaml_file *file)
{
    return yaml_document_get_root_node(&file->document);
}

struct text yaml_text(const yaml_node_t *node)
{
    if (node->type != YAML_SCALAR_NODE)
        return NO_TEXT;
    return (struct text){ (const char *)node->data.scalar.value, node->data.scalar.length };
}

static bool may_visit(struct yaml_file *file, const yaml_node_t *node)
{
    size_t cost = 1 + yaml_text(node).length / 16;
    if (cost > file->visits_left)
        return yaml_fail(file, node, "limit: aliases repeat too much");
    file->visits_left -= cost;
    return true;
}

bool yaml_each_item(struct yaml_file *file, const yaml_node_t *list, yaml_item_reader *read,
                    void *context)
{
    if (list->type != YAML_SEQUENCE_NODE)
        return yaml_is_null(list) || read(file, list, context);
    for (const yaml_node_item_t *at = list->data.sequence.items.start;
         at < list->data.sequence.items.top; at++) {
        const yaml_node_t *item = yaml_document_get_node(&file->document, *at);
        if (!may_visit(file, item) || !read(file, item, context))
            return false;
    }
    return true;
}

static bool check_key(struct yaml_file *file, const yaml_node_t *key, struct table *seen)
{
    struct text name = yaml_text(key);
    if (!name.data || memchr(name.data, '\0', name.length))
        return yaml_fail(file, key, "expected a name here; put it in quotes if it has [ ] or { }");
    if (table_find(seen, name))
        return yaml_fail(file, key, "\"%.*s\" is given twice", TEXT_SHOWN(name));
    table_add_name(seen, name);
    return may_visit(file, key);
}

bool yaml_each_pair(struct yaml_file *file, const yaml_node_t *mapping, const char *what,
                    yaml_pair_reader *read, void *context)
{
    if (mapping->type != YAML_MAPPING_NODE)
        return yaml_is_null(mapping) ||
               yaml_fail(file, mapping, "%s must be a mapping of `name: value` pairs", what);
    struct table seen = { 0 };
    bool ok = true;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         ok && pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&file->document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(&file->document, pair->value);
        ok = check_key(file, key, &seen) && may_visit(file, value) &&
             read(file, key, value, context);
    }
    table_clear(&seen);
    return ok;
}

const yaml_node_t *yaml_find(struct yaml_file *file, const yaml_node_t *mapping, const char *key)
{
    if (!mapping || mapping->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++)
        if (text_equal(yaml_text(yaml_document_get_node(&file->document, pair->key)), text_of(key)))
            return yaml_document_get_node(&file->document, pair->value);
    return NULL;
}
