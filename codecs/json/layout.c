#include "codecs/json/layout.h"

#include "codecs/base/record.h"
#include "codecs/json/scan.h"

/* Followed by two varints: the lines since the last step, and the column. */
enum {
    LAYOUT_LEAP = 0xff,
    MAX_VARINT_BYTES = 5,
};

struct json_document json_document_new(struct text json, struct text layout)
{
    return (struct json_document){ blob_new_with_tail(json, layout), layout.length };
}

void json_document_clear(struct json_document *document)
{
    shared_unref(document->json);
    *document = (struct json_document){ 0 };
}

static struct text layout_of(const struct json_document *document)
{
    return document->json ? (struct text){ blob_tail(document->json), document->layout_length }
                          : NO_TEXT;
}

bool json_documents_equal(const struct json_document *a, const struct json_document *b)
{
    return text_equal(blob_text(a->json), blob_text(b->json)) &&
           text_equal(layout_of(a), layout_of(b));
}

struct text json_document_bytes(const struct json_document *document)
{
    const struct blob *json = document->json;
    return json ? (struct text){ json->data, json->length + 1 + document->layout_length } : NO_TEXT;
}

static bool skip_step(struct record *layout)
{
    if (!record_goes_on(layout))
        return false;
    bool is_leap = (uint8_t)layout->rest.data[0] == LAYOUT_LEAP;
    layout->rest = text_from(layout->rest, 1);
    for (int i = 0; is_leap && i < 2; i++) {
        size_t before = layout->rest.length;
        record_take_number(layout, UINT32_MAX);
        if (layout->is_broken || before - layout->rest.length > MAX_VARINT_BYTES)
            return false;
    }
    return true;
}

bool json_layout_fits(struct text json, struct text layout)
{
    struct record steps = { .rest = layout };
    for (const char *at = json.data; at < text_end(json); at = json_token_end(at, text_end(json)))
        if (json_layout_covers(*at) && !skip_step(&steps))
            return false;
    return true;
}

static uint32_t take_varint(const char *layout, uint32_t *offset)
{
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = (uint8_t)layout[(*offset)++];
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

void json_layout_add_leap(struct buffer *layout, uint32_t lines, uint32_t column)
{
    buffer_add_char(layout, (char)LAYOUT_LEAP);
    record_put_number(layout, lines);
    record_put_number(layout, column);
}

static struct position take_position(const char *layout, struct json_mark *mark)
{
    uint32_t step = (uint8_t)layout[mark->layout_offset++];
    if (step < LAYOUT_NEXT_LINE) {
        mark->last.column += step;
    } else if (step == LAYOUT_LEAP) {
        mark->last.line += take_varint(layout, &mark->layout_offset);
        mark->last.column = take_varint(layout, &mark->layout_offset);
    } else {
        mark->last.line += 1 + (step >> 6 & 1);
        mark->last.column = step & LAYOUT_COLUMNS;
    }
    return mark->last;
}

struct position json_locate(const struct json_document *document, struct json_mark *mark,
                            const char *at)
{
    struct text json = { document->json->data, document->json->length };
    const char *layout = blob_tail(document->json);
    if (at < json.data + mark->json_offset)
        *mark = (struct json_mark){ 0 };
    const char *token = json.data + mark->json_offset;
    for (; token < at; token = json_token_end(token, text_end(json)))
        if (json_layout_covers(*token))
            take_position(layout, mark);
    mark->json_offset = (uint32_t)(token - json.data);
    struct json_mark peek = *mark;
    return take_position(layout, &peek);
}
