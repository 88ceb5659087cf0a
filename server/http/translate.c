#include "server/http/translate.h"

#include "codecs/json/write.h"
#include "server/net/reply.h"

#include <nettle/base64.h>

struct reply_item translate_take(struct text *replies)
{
    struct text line = text_cut(replies, '\n');
    struct reply_item item = { line.data[0], { line.data + 1, line.length - 2 } };
    int64_t number = 0;
    text_to_integer(item.text, &number);
    if (strchr("*~%>", item.mark))
        item.count = (size_t)number;
    if (item.mark == '$' || item.mark == JSON_MARK || item.mark == BYTES_MARK) {
        item.text = (struct text){ replies->data, (size_t)number };
        *replies = text_from(*replies, item.text.length + 2);
    }
    return item;
}

void translate_error(struct buffer *json, struct text error)
{
    json_open(json, NULL, '{');
    json_put(json, "code");
    json_write_string(json, text_cut(&error, ' '));
    json_put(json, "error");
    json_write_string(json, error);
    buffer_add_char(json, '}');
}

static void write_base64(struct buffer *json, struct text bytes)
{
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    buffer_add_char(json, '"');
    base64_encode_raw(buffer_reserve(json, length), bytes.length, (const uint8_t *)bytes.data);
    json->length += length;
    buffer_add_char(json, '"');
}

static void write_container(struct buffer *json, struct reply_item item, struct text *replies)
{
    bool is_map = item.mark == '%';
    buffer_add_char(json, is_map ? '{' : '[');
    for (size_t i = 0; i < item.count; i++) {
        if (is_map) {
            translate_write(json, translate_take(replies), replies);
            buffer_add_char(json, ':');
        }
        translate_write(json, translate_take(replies), replies);
    }
    buffer_add_char(json, is_map ? '}' : ']');
}

void translate_write(struct buffer *json, struct reply_item item, struct text *replies)
{
    if (item.mark == '-') {
        translate_error(json, item.text);
        return;
    }
    json_put(json, NULL);
    if (item.mark == JSON_MARK || item.mark == ':')
        buffer_add(json, item.text);
    else if (item.mark == '$' || item.mark == '+')
        json_write_string(json, item.text);
    else if (item.mark == BYTES_MARK)
        write_base64(json, item.text);
    else if (item.mark == '_')
        buffer_add_string(json, "null");
    else
        write_container(json, item, replies);
}
