#include "codecs/yaml/pasting.h"

#include <utf8proc.h>

static int32_t first_character(struct text text, size_t *length)
{
    int32_t character = 0;
    utf8proc_ssize_t width =
        utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.length, &character);
    *length = width > 0 ? (size_t)width : 0;
    return character;
}

size_t odd_space_length(struct text text)
{
    if (!text.length || (uint8_t)text.data[0] < 0x80)
        return 0;
    size_t length;
    int32_t character = first_character(text, &length);
    bool is_invisible = character == 0x200B || character == 0xFEFF;
    return is_invisible || utf8proc_category(character) == UTF8PROC_CATEGORY_ZS ? length : 0;
}

static size_t span_of_name(struct text text)
{
    size_t length = 0;
    while (length < text.length &&
           (ascii_is_letter(text.data[length]) || ascii_is_digit(text.data[length]) ||
            ascii_is_one_of(text.data[length], "_-.$*[]")))
        length++;
    return length;
}

/* `text` starts at `start`, where a name or a list's dash could stand. */
static struct slip find_odd_space(struct text text, struct position start, bool may_lead)
{
    size_t at = span_of_name(text);
    const char *where = "after the colon";
    if (may_lead && odd_space_length(text))
        where = "in the indentation";
    else if (at == 1 && text.data[0] == '-' && odd_space_length(text_from(text, 1)))
        where = "after the dash";
    else if (!at || at == text.length || text.data[at++] != ':' ||
             !odd_space_length(text_from(text, at)))
        return (struct slip){ 0 };
    size_t length;
    int32_t character = first_character(text_from(text, at), &length);
    return (
        struct slip){ { start.line, start.column + (uint32_t)at },
                      xformat("there is %s (U+%04X) %s, which is no space to YAML; type a plain "
                              "one, or put the text in quotes",
                              character == 0xA0 ? "a no-break space" : "an unusual space",
                              (unsigned)character, where) };
}

static struct slip find_in_line(struct text line, uint32_t number)
{
    struct text rest = line;
    while (text_starts_with(rest, TEXT(" ")) || text_starts_with(rest, TEXT("- ")))
        rest = text_from(rest, 1);
    struct position start = { number, (uint32_t)(rest.data - line.data) + 1 };
    if (text_starts_with(rest, TEXT("```")) || text_starts_with(rest, TEXT("~~~")))
        return (struct slip){ start, xstrdup("this is a Markdown code fence, not YAML; remove it, "
                                             "and any text around the block") };
    return find_odd_space(rest, start, true);
}

struct slip slip_find_in_text(struct text text, uint32_t last_line)
{
    struct slip slip = { 0 };
    char line_end = text_contains(text, TEXT("\n")) ? '\n' : '\r';
    for (uint32_t number = 1; !slip.message && text.data && number <= last_line; number++)
        slip = find_in_line(text_cut(&text, line_end), number);
    return slip;
}

static struct slip find_in_node(const yaml_node_t *node, bool may_lead)
{
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return (struct slip){ 0 };
    return find_odd_space(yaml_text(node), yaml_position(node->start_mark), may_lead);
}

/* A value on its name's line is text, whatever it holds. */
static struct slip find_in_pair(yaml_document_t *document, const yaml_node_pair_t *pair)
{
    const yaml_node_t *key = yaml_document_get_node(document, pair->key);
    const yaml_node_t *value = yaml_document_get_node(document, pair->value);
    struct slip slip = find_in_node(key, true);
    return slip.message || value->start_mark.line <= key->start_mark.line
               ? slip
               : find_in_node(value, false);
}

struct slip slip_find_in_tree(yaml_document_t *document)
{
    const yaml_node_t *root = yaml_document_get_root_node(document);
    struct slip slip = root ? find_in_node(root, true) : (struct slip){ 0 };
    for (const yaml_node_t *node = root; node && node < document->nodes.top; node++) {
        if (node->type == YAML_MAPPING_NODE)
            for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
                 !slip.message && pair < node->data.mapping.pairs.top; pair++)
                slip = find_in_pair(document, pair);
        if (node->type == YAML_SEQUENCE_NODE)
            for (const yaml_node_item_t *item = node->data.sequence.items.start;
                 !slip.message && item < node->data.sequence.items.top; item++)
                slip = find_in_node(yaml_document_get_node(document, *item), false);
    }
    return slip;
}
