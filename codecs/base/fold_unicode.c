#include "codecs/base/fold_unicode.h"

#include <utf8proc.h>

#define FOLDING (UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD)

enum {
    COMBINING_CLASSES = 256
};

/* The count of characters, or -1. */
static utf8proc_ssize_t decompose(struct text name, int32_t *out)
{
    utf8proc_ssize_t most = (utf8proc_ssize_t)FOLD_UNICODE_ROOM(name.length) / 2;
    utf8proc_ssize_t count = 0;
    while (name.length) {
        int32_t character;
        utf8proc_ssize_t width =
            utf8proc_iterate((const uint8_t *)name.data, (utf8proc_ssize_t)name.length, &character);
        if (width < 0)
            return -1;
        utf8proc_ssize_t parts =
            utf8proc_decompose_char(character, out + count, most - count, FOLDING, NULL);
        if (parts < 0 || (count += parts) > most)
            return -1;
        name = text_from(name, (size_t)width);
    }
    return count;
}

/* Zero for all but combining marks. */
static uint8_t class_of(int32_t character)
{
    return (uint8_t)utf8proc_get_property(character)->combining_class;
}

/* By class. Marks of one class keep their order. */
static void sort_marks(int32_t *marks, size_t count, int32_t *sorted)
{
    uint32_t starts[COMBINING_CLASSES + 1] = { 0 };
    for (size_t i = 0; i < count; i++)
        starts[class_of(marks[i]) + 1]++;
    for (size_t i = 1; i < COMBINING_CLASSES; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[class_of(marks[i])]++] = marks[i];
    memcpy(marks, sorted, count * sizeof *marks);
}

/* It uses the room after them. */
static void order_marks(int32_t *characters, size_t count)
{
    for (size_t start = 0, end; start < count; start = end + 1) {
        bool is_ordered = true;
        uint8_t last = 0;
        uint8_t class;
        for (end = start; end < count && (class = class_of(characters[end])); end++) {
            is_ordered = is_ordered && class >= last;
            last = class;
        }
        if (!is_ordered)
            sort_marks(characters + start, end - start, characters + count);
    }
}

/* The steps of utf8proc_map, whose own ordering of marks takes quadratic time. */
struct text fold_unicode(struct text name, int32_t *room)
{
    utf8proc_ssize_t count = decompose(name, room);
    if (count < 0)
        return NO_TEXT;
    order_marks(room, (size_t)count);
    utf8proc_ssize_t length = utf8proc_reencode(room, count, FOLDING);
    return length < 0 ? NO_TEXT : (struct text){ (const char *)room, (size_t)length };
}
