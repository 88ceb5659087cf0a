#include "codecs/json/layout.h"

#include "codecs/json/scan.h"

void json_document_clear(struct json_document *document)
{
    shared_unref(document->json);
    shared_unref(document->layout);
    *document = (struct json_document){ 0 };
}

static void add_varint(struct buffer *layout, uint32_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_add_char(layout, (char)(value | 0x80));
    buffer_add_char(layout, (char)value);
}

static uint32_t take_varint(const struct blob *layout, uint32_t *offset)
{
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = (uint8_t)layout->data[(*offset)++];
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

void json_layout_add(struct buffer *layout, uint32_t *line, struct position position)
{
    add_varint(layout, position.line - *line);
    add_varint(layout, position.column);
    *line = position.line;
}

static struct position take_position(const struct blob *layout, struct json_mark *mark)
{
    mark->line += take_varint(layout, &mark->layout_offset);
    return (struct position){ mark->line, take_varint(layout, &mark->layout_offset) };
}

struct position json_locate(const struct json_document *document, struct json_mark *mark,
                            const char *at)
{
    struct text json = { document->json->data, document->json->length };
    if (at < json.data + mark->json_offset)
        *mark = (struct json_mark){ 0 };
    const char *token = json.data + mark->json_offset;
    for (; token < at; token = json_token_end(token, text_end(json)))
        if (json_layout_covers(*token))
            take_position(document->layout, mark);
    mark->json_offset = (uint32_t)(token - json.data);
    struct json_mark peek = *mark;
    return take_position(document->layout, &peek);
}
