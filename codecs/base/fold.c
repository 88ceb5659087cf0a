#include "codecs/base/fold.h"

#include "codecs/base/list.h"
#include "codecs/base/word.h"

#include <utf8proc.h>

#define FOLDING (UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD)

enum {
    /* No key may be longer, so it does not matter how such a name folds. */
    LONGEST_UNICODE_NAME = 8192,
    COMBINING_CLASSES = 256,
    LONGEST_DECOMPOSITION = 32,
};

typedef LIST(int32_t) character_list;

static bool decompose(character_list *out, struct text name)
{
    while (name.length) {
        int32_t character;
        int32_t parts[LONGEST_DECOMPOSITION];
        utf8proc_ssize_t width =
            utf8proc_iterate((const uint8_t *)name.data, (utf8proc_ssize_t)name.length, &character);
        utf8proc_ssize_t count =
            width < 0 ? width
                      : utf8proc_decompose_char(character, parts, COUNT_OF(parts), FOLDING, NULL);
        if (count < 0 || count > LONGEST_DECOMPOSITION)
            return false;
        for (utf8proc_ssize_t i = 0; i < count; i++)
            list_add(out, parts[i]);
        name = text_from(name, (size_t)width);
    }
    return true;
}

/* Zero for all but combining marks. */
static uint8_t class_of(int32_t character)
{
    return (uint8_t)utf8proc_get_property(character)->combining_class;
}

/* By class. Marks of one class keep their order. */
static void sort_marks(int32_t *marks, size_t count)
{
    uint32_t starts[COMBINING_CLASSES + 1] = { 0 };
    for (size_t i = 0; i < count; i++)
        starts[class_of(marks[i]) + 1]++;
    for (size_t i = 1; i < COMBINING_CLASSES; i++)
        starts[i] += starts[i - 1];
    int32_t *sorted = xmalloc(count * sizeof *marks);
    for (size_t i = 0; i < count; i++)
        sorted[starts[class_of(marks[i])]++] = marks[i];
    memcpy(marks, sorted, count * sizeof *marks);
    free(sorted);
}

static void order_marks(character_list *characters)
{
    for (size_t start = 0, end; start < characters->count; start = end + 1) {
        bool is_ordered = true;
        uint8_t last = 0;
        uint8_t class;
        for (end = start; end < characters->count && (class = class_of(characters->items[end]));
             end++) {
            is_ordered = is_ordered && class >= last;
            last = class;
        }
        if (!is_ordered)
            sort_marks(characters->items + start, end - start);
    }
}

/* The steps of utf8proc_map, whose own ordering of marks takes quadratic time. */
static bool fold_unicode(struct buffer *out, struct text name)
{
    character_list characters = { 0 };
    utf8proc_ssize_t length = -1;
    if (decompose(&characters, name)) {
        order_marks(&characters);
        /* It is encoded in place, with a terminator. */
        list_add(&characters, 0);
        length =
            utf8proc_reencode(characters.items, (utf8proc_ssize_t)characters.count - 1, FOLDING);
    }
    if (length >= 0)
        buffer_add(out, (struct text){ (const char *)characters.items, (size_t)length });
    list_clear(&characters);
    return length >= 0;
}

void fold_append(struct buffer *out, struct text name)
{
    char *room = buffer_reserve(out, name.length);
    uint64_t seen = 0;
    size_t at = 0;
    for (; name.length - at >= WORD_BYTES; at += WORD_BYTES) {
        uint64_t word = word_at(name.data + at);
        seen |= word;
        word_store(room + at, word_ascii_lower(word));
    }
    for (; at < name.length; at++) {
        seen |= (uint8_t)name.data[at];
        room[at] = ascii_lower(name.data[at]);
    }
    if (!word_marks_beyond_ascii(seen) || name.length > LONGEST_UNICODE_NAME ||
        !fold_unicode(out, name))
        out->length += name.length;
}

char *fold_copy(struct text name)
{
    struct buffer folded = { 0 };
    fold_append(&folded, name);
    return buffer_take(&folded);
}

bool fold_equal(struct text a, struct text b)
{
    struct buffer both = { 0 };
    fold_append(&both, a);
    size_t split = both.length;
    fold_append(&both, b);
    bool is_equal =
        text_equal((struct text){ both.data, split }, text_from(buffer_text(&both), split));
    buffer_clear(&both);
    return is_equal;
}
