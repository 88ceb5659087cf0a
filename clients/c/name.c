#include "name.h"

#include <stdlib.h>

enum {
    /* A name beyond ASCII that is longer needs the heap. No file's name is. */
    SHORT_NAME = 256
};

void name_clear(struct folded_name *name)
{
    if (name->data != name->room)
        free(name->data);
}

/* Where `count` more bytes go, with a word to spare. NULL if there is no memory. */
static char *reserve(struct folded_name *name, size_t count)
{
    if (name->length + count > NAME_ROOM || name->data != name->room) {
        char *larger = malloc(name->length + count + WORD_BYTES);
        if (!larger)
            return NULL;
        memcpy(larger, name->data, name->length);
        name_clear(name);
        name->data = larger;
    }
    return name->data + name->length;
}

bool name_add(struct folded_name *name, struct text text)
{
    char *end = reserve(name, text.length);
    if (!end)
        return false;
    text_place(end, text);
    name->length += text.length;
    return true;
}

/* The text stands after the name already, as ASCII would fold. That stays if it is malformed. */
static bool add_unicode(struct folded_name *name, struct text text)
{
    int32_t small[FOLD_UNICODE_ROOM(SHORT_NAME)];
    int32_t *large = NULL;
    if (text.length > SHORT_NAME &&
        !(large = calloc(FOLD_UNICODE_ROOM(text.length), sizeof *large)))
        return false;
    struct text folded = fold_unicode(text, large ? large : small);
    bool ok = !folded.data || name_add(name, folded);
    if (!folded.data)
        name->length += text.length;
    free(large);
    return ok;
}

bool name_add_folded(struct folded_name *name, struct text text)
{
    char *end = reserve(name, text.length);
    if (!end)
        return false;
    if (!lower_ascii(end, text) && text.length <= LONGEST_UNICODE_NAME)
        return add_unicode(name, text);
    name->length += text.length;
    return true;
}
