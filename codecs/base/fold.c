#include "codecs/base/fold.h"

#include "codecs/base/word.h"

#include <utf8proc.h>

/* Reordering a run of combining marks is quadratic in utf8proc. No key may be this long. */
enum {
    LONGEST_UNICODE_NAME = 8192
};

static bool fold_unicode(struct buffer *out, struct text name)
{
    uint8_t *folded;
    utf8proc_ssize_t length =
        utf8proc_map((const uint8_t *)name.data, (utf8proc_ssize_t)name.length, &folded,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    if (length == UTF8PROC_ERROR_NOMEM)
        out_of_memory();
    if (length < 0)
        return false;
    buffer_add(out, (struct text){ (const char *)folded, (size_t)length });
    free(folded);
    return true;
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
