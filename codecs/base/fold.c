#include "codecs/base/fold.h"

#include "codecs/base/fold_unicode.h"
#include "codecs/base/list.h"
#include "codecs/base/word.h"

static bool append_unicode(struct buffer *out, struct text name)
{
    int32_t *room = xmalloc(FOLD_UNICODE_ROOM(name.length) * sizeof *room);
    struct text folded = fold_unicode(name, room);
    bool is_folded = folded.data != NULL;
    if (is_folded)
        buffer_add(out, folded);
    free(room);
    return is_folded;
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
        !append_unicode(out, name))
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
