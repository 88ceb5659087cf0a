#include "codecs/base/suggest.h"

enum {
    LONGEST_NAME = 255
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return ascii_lower(a) == ascii_lower(b);
}

/* Edits between two names, where swapping neighbours is one. Gives up above `bound`. */
static size_t edit_distance(struct text a, struct text b, size_t bound)
{
    size_t rows[3][LONGEST_NAME + 1];
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
                same_letter(a.data[i - 2], b.data[j - 1]))
                row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
            least = smaller(least, row[j]);
        }
        if (least > bound)
            return least;
    }
    return rows[a.length % 3][b.length];
}

/* What two names share at either end costs no edits. */
static void drop_common_ends(struct text *a, struct text *b)
{
    while (a->length && b->length && same_letter(a->data[0], b->data[0])) {
        *a = text_from(*a, 1);
        *b = text_from(*b, 1);
    }
    while (a->length && b->length && same_letter(a->data[a->length - 1], b->data[b->length - 1])) {
        a->length--;
        b->length--;
    }
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
    struct text wanted = suggestion->wanted;
    struct text offered = text_of(name);
    size_t bound = suggestion->any_distance ? LONGEST_NAME : smaller(1 + wanted.length / 5, 3);
    if (suggestion->best)
        bound = suggestion->distance;
    if (wanted.length > LONGEST_NAME || offered.length > LONGEST_NAME ||
        offered.length > wanted.length + bound || wanted.length > offered.length + bound)
        return;
    drop_common_ends(&wanted, &offered);
    size_t distance = edit_distance(wanted, offered, bound);
    if (distance > bound ||
        (suggestion->best && distance == bound && strcmp(name, suggestion->best) >= 0))
        return;
    suggestion->best = name;
    suggestion->distance = distance;
}

void suggestion_append(const struct suggestion *suggestion, struct buffer *message)
{
    if (suggestion->best)
        buffer_format(message, "; did you mean \"%s\"?", suggestion->best);
}
