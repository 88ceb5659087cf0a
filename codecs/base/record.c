#include "codecs/base/record.h"

void record_put_number(struct buffer *record, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        buffer_add_char(record, (char)(number | 0x80));
    buffer_add_char(record, (char)number);
}

void record_put_text(struct buffer *record, struct text text)
{
    record_put_number(record, text.data ? text.length + 1 : 0);
    buffer_add(record, text);
}

uint64_t record_take_number(struct record *record, uint64_t most)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && record_goes_on(record); shift += 7) {
        uint8_t byte = (uint8_t)record->rest.data[0];
        record->rest = text_from(record->rest, 1);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (number > most)
            break;
        if (byte < 0x80)
            return number;
    }
    record->is_broken = true;
    return 0;
}

struct text record_take_text(struct record *record)
{
    uint64_t number = record_take_number(record, SIZE_MAX);
    if (number && number - 1 > record->rest.length)
        record->is_broken = true;
    if (!number || record->is_broken)
        return NO_TEXT;
    struct text text = { record->rest.data, number - 1 };
    record->rest = text_from(record->rest, text.length);
    return text;
}

char *record_take_string(struct record *record)
{
    struct text text = record_take_text(record);
    return text.data ? text_copy(text) : NULL;
}

char *record_need_string(struct record *record)
{
    char *string = record_take_string(record);
    record->is_broken = record->is_broken || !string;
    return string ? string : xstrdup("");
}
