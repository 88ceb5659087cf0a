#include "codecs/json/compare.h"
#include "codecs/json/write.h"
#include "codecs/schema/filler.h"

#include <math.h>

/* From here on, two integers can be read as one double. */
#define FIRST_INEXACT 0x1p53L
#define MAX_KNOWN_BYTES ((size_t)64 << 20)

struct known_part {
    struct item item; /* By all that it depends on. */
    struct blob *text;
    const char *inexact;
};

/* A member or an element, which may be absent. */
struct part {
    struct text name; /* None for an element. */
    size_t index;
    struct text value;
};

static void write_value(struct filler *filler, size_t first, struct text value);

/* Returns whether the node has a subschema for the part, other than for what is unevaluated. */
static bool add_subschemas(struct filler *filler, const struct visit *visit, size_t first,
                           const struct schema_node *node, const struct part *part)
{
    bool is_covered = false;
    list_each (keyword, &node->keywords) {
        const struct schema_node *inner = NULL;
        if (keyword->kind == (part->name.data ? KEYWORD_ADDITIONAL_PROPERTIES : KEYWORD_ITEMS)) {
            inner = is_covered ? NULL : keyword->branches.items[0].node;
        } else if (!part->name.data) {
            if (keyword->kind == KEYWORD_PREFIX_ITEMS && part->index < keyword->branches.count)
                inner = keyword->branches.items[part->index].node;
        } else if (keyword->kind == KEYWORD_PROPERTIES) {
            inner = keyword_branch(keyword, part->name);
        } else if (keyword->kind == KEYWORD_PATTERN_PROPERTIES) {
            list_each (branch, &keyword->branches) {
                if (visit_matches(visit, branch, part->name)) {
                    filler_add_node(filler, first, branch->node);
                    is_covered = true;
                }
            }
        }
        filler_add_node(filler, first, inner);
        is_covered = is_covered || inner;
    }
    return is_covered;
}

/* Adds the nodes of a part, after those of its container, which start at `outer`. */
static void add_nodes_of(struct filler *filler, const struct visit *visit, size_t outer,
                         const struct part *part)
{
    size_t first = filler->nodes.count;
    bool is_covered = false;
    filler_spend(filler, (first - outer) / GLANCES_PER_STEP);
    for (size_t i = outer; i < first; i++)
        is_covered =
            add_subschemas(filler, visit, first, filler->nodes.items[i], part) || is_covered;
    enum keyword_kind rest =
        part->name.data ? KEYWORD_UNEVALUATED_PROPERTIES : KEYWORD_UNEVALUATED_ITEMS;
    for (size_t i = outer; !is_covered && i < first; i++)
        filler_add_node(filler, first, node_subschema(filler->nodes.items[i], rest));
}

/* NULL if the nodes from `first` on have no default that fits, or if one forbids the part. */
static const struct schema_node *find_giver(const struct filler *filler, size_t first)
{
    const struct schema_node *nearest = NULL;
    const struct schema_node *in_union = NULL;
    for (size_t i = first; i < filler->nodes.count; i++) {
        const struct schema_node *node = filler->nodes.items[i];
        if (json_text_is(node->body, 'f'))
            return NULL;
        if (node->refuses_default)
            nearest = in_union = NULL;
        else if (node->default_value.data)
            nearest = node;
        else if (node->giver)
            in_union = node->giver;
    }
    return nearest ? nearest : in_union;
}

/* Returns false for a default that would contain itself without end, and so is not to be used. */
static bool write_default(struct filler *filler, size_t first, const struct schema_node *giver)
{
    const char *inexact = filler->result.inexact;
    list_each (open, &filler->open_defaults) {
        if (*open == giver) {
            filler->endless = giver;
            return false;
        }
    }
    list_add(&filler->open_defaults, giver);
    write_value(filler, first, giver->default_value);
    filler->open_defaults.count--;
    filler->result.inexact = inexact;
    if (filler->endless != giver)
        return true;
    filler->endless = NULL;
    return false;
}

static void start_part(struct buffer *out, const struct part *part)
{
    if (part->name.data)
        json_put_escaped(out, part->name);
    else
        json_put(out, NULL);
}

/* The work that is allowed grows with what is written, as it does with what is read. */
static void weigh_output(struct filler *filler)
{
    size_t length = filler->out->length;
    if (length > filler->options->max_bytes)
        filler->result.status = FILL_TOO_LARGE;
    if (length <= filler->longest)
        return;
    filler->validator.steps_left += STEPS_PER_BYTE * (length - filler->longest);
    filler->longest = length;
}

/* Canonical JSON writes a whole double as 12.0, or as 1e16. */
static bool may_be_whole_double(struct text value)
{
    return is_json_number(value) &&
           (text_ends_with(value, TEXT(".0")) || memchr(value.data, 'e', value.length));
}

/* Returns false for an absent part that takes no default. */
static bool write_part(struct filler *filler, const struct visit *visit, size_t outer,
                       const struct part *part)
{
    size_t first = filler->nodes.count;
    size_t scope_count = filler->validator.dynamic_scope.count;
    size_t start = filler->out->length;
    if (!part->value.data || is_json_container(part->value) || may_be_whole_double(part->value))
        add_nodes_of(filler, visit, outer, part);
    const struct schema_node *giver = part->value.data ? NULL : find_giver(filler, first);
    bool is_written = part->value.data || giver;
    filler->validator.container = visit->value;
    if (is_written)
        start_part(filler->out, part);
    if (part->value.data)
        write_value(filler, first, part->value);
    else if (giver && !(is_written = write_default(filler, first, giver)))
        filler->out->length = start;
    filler->nodes.count = first;
    filler->validator.dynamic_scope.count = scope_count;
    weigh_output(filler);
    return is_written;
}

/* Most have none, and this tells so without following anything. */
static bool may_have_default(const struct schema_node *node)
{
    list_each (keyword, &node->keywords)
        if (keyword->kind == KEYWORD_REF || keyword->kind == KEYWORD_DYNAMIC_REF ||
            keyword->kind == KEYWORD_ALL_OF)
            return true;
    return node->giver;
}

static void add_members(struct filler *filler, struct visit *visit, size_t first,
                        const struct keyword *properties)
{
    bool (*leaves_out)(struct text, bool) = filler->options->leaves_out;
    bool is_at_top = visit->value.data == filler->whole.data;
    filler_spend(filler, properties->branches.count / GLANCES_PER_STEP);
    list_each (branch, &properties->branches)
        if (may_have_default(branch->node) && !filler_has_stopped(filler) &&
            !visit_has_member(visit, branch->name) &&
            !(leaves_out && leaves_out(branch->name, is_at_top)) &&
            write_part(filler, visit, first, &(struct part){ .name = branch->name }))
            visit_add_member(visit, branch->name);
}

static bool is_in_tuple(const struct filler *filler, size_t first, size_t index)
{
    for (size_t i = first; i < filler->nodes.count; i++) {
        const struct keyword *tuple = node_keyword(filler->nodes.items[i], KEYWORD_PREFIX_ITEMS);
        if (tuple && index < tuple->branches.count)
            return true;
    }
    return false;
}

static void add_defaults(struct filler *filler, struct visit *visit, size_t first)
{
    if (is_json_array(visit->value)) {
        struct part next = { .index = visit->parts.count };
        while (!filler_has_stopped(filler) && is_in_tuple(filler, first, next.index) &&
               write_part(filler, visit, first, &next))
            next.index++;
        return;
    }
    for (size_t i = first; i < filler->nodes.count; i++) {
        const struct keyword *properties = node_keyword(filler->nodes.items[i], KEYWORD_PROPERTIES);
        if (properties)
            add_members(filler, visit, first, properties);
    }
}

struct text filler_write_sketch(struct filler *filler, struct sketch *sketch)
{
    struct buffer *out = filler->out;
    if (!sketch->is_current && !filler_has_stopped(filler) &&
        filler_spend(filler, steps_to_read(sketch->value))) {
        struct visit visit = visit_open(&filler->validator, NULL, sketch->value);
        out->length = sketch->start;
        filler->result.inexact = sketch->inexact_before;
        buffer_add_char(out, sketch->value.data[0]);
        for (size_t i = 0; i < visit.parts.count && !filler_has_stopped(filler); i++)
            write_part(filler, &visit, sketch->first,
                       &(struct part){ visit.parts.items[i].name, i, visit.parts.items[i].value });
        if (!filler->options->without_defaults)
            add_defaults(filler, &visit, sketch->first);
        buffer_add_char(out, sketch->value.data[sketch->value.length - 1]);
        visit_close(&visit);
        sketch->is_current = true;
    }
    return text_from(buffer_text(out), sketch->start);
}

static void write_container(struct filler *filler, size_t first, struct text value)
{
    struct sketch sketch = { .value = value,
                             .first = first,
                             .start = filler->out->length,
                             .inexact_before = filler->result.inexact };
    if (!filler_descend(filler))
        return;
    filler_choose_branches(filler, &sketch, first);
    filler_write_sketch(filler, &sketch);
    filler->nesting--;
}

static void add_to_key(struct buffer *key, const void *pointers, size_t count)
{
    buffer_add(key, (struct text){ (const char *)&count, sizeof count });
    buffer_add(key, (struct text){ pointers, count * sizeof(void *) });
}

static void known_part_clear(void *object)
{
    shared_unref(((struct known_part *)object)->text);
}

/* Otherwise each level of a recursive union would at least double the work. */
static void write_container_once(struct filler *filler, size_t first, struct text value)
{
    struct validator *validator = &filler->validator;
    struct buffer key = { 0 };
    add_to_key(&key, &value.data, 1);
    add_to_key(&key, filler->nodes.items + first, filler->nodes.count - first);
    add_to_key(&key, filler->open_defaults.items, filler->open_defaults.count);
    add_to_key(&key, validator->dynamic_scope.items, validator->dynamic_scope.count);
    struct known_part *known = table_find(&filler->known_parts, buffer_text(&key));
    const char *earlier_inexact = filler->result.inexact;
    size_t start = filler->out->length;
    filler->result.inexact = known ? known->inexact : NULL;
    if (!known)
        write_container(filler, first, value);
    else if (filler_spend(filler, steps_to_read(blob_text(known->text))))
        buffer_add(filler->out, blob_text(known->text));
    if (!known && filler->open_choices && !filler_has_stopped(filler) &&
        filler->known_bytes < MAX_KNOWN_BYTES) {
        known = table_adopt(&filler->known_parts,
                            item_new(sizeof *known, buffer_text(&key), known_part_clear));
        known->text = blob_new(text_from(buffer_text(filler->out), start));
        known->inexact = filler->result.inexact;
        filler->known_bytes += sizeof *known + key.length + known->text->length;
    }
    if (earlier_inexact)
        filler->result.inexact = earlier_inexact;
    buffer_clear(&key);
}

static void write_number(struct filler *filler, size_t first, struct text value)
{
    long double number = json_number(value);
    bool is_integer = number == floorl(number) && filler_demands_integer(filler, first, value);
    if (is_integer && fabsl(number) < FIRST_INEXACT) {
        buffer_add_integer(filler->out, (int64_t)number);
        return;
    }
    buffer_add(filler->out, value);
    if (is_integer && !filler->result.inexact)
        filler->result.inexact = value.data;
}

static void write_value(struct filler *filler, size_t first, struct text value)
{
    bool has_nodes = filler->nodes.count > first;
    if (has_nodes && may_be_whole_double(value))
        write_number(filler, first, value);
    else if (!has_nodes || !is_json_container(value))
        buffer_add(filler->out, value);
    else if (filler->open_choices || filler->known_parts.count)
        write_container_once(filler, first, value);
    else
        write_container(filler, first, value);
}

static struct fill_result finish(struct filler *filler)
{
    weigh_output(filler);
    if (filler->validator.gave_up_at)
        filler->result.status = FILL_GAVE_UP;
    validator_clear(&filler->validator);
    list_clear(&filler->nodes);
    list_clear(&filler->open_defaults);
    table_clear(&filler->known_parts);
    return filler->result;
}

struct fill_result schema_fill(const struct schema *schema, struct text value,
                               const struct fill_options *options, struct buffer *out)
{
    struct filler filler = {
        .validator = validator_for(schema, value), .options = options, .out = out, .whole = value
    };
    filler_add_node(&filler, 0, schema->root);
    write_value(&filler, 0, value);
    return finish(&filler);
}

struct fill_result fill_default(const struct schema *schema, const struct schema_node *node,
                                size_t max_bytes, struct buffer *out,
                                const struct schema_node **giver)
{
    struct filler filler = { .validator = validator_for(schema, TEXT("")),
                             .options = &(struct fill_options){ .max_bytes = max_bytes },
                             .out = out,
                             .whole = node->body };
    filler_add_node(&filler, 0, node);
    *giver = find_giver(&filler, 0);
    if (*giver && !write_default(&filler, 0, *giver))
        *giver = NULL;
    return finish(&filler);
}
