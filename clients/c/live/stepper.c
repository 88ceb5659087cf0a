#include "clients/c/live/stepper.h"

#include <utf8proc.h>

enum {
    /* As deep as jansson reads, inside the two objects of a document. */
    MAX_DEPTH = 2048 + 2
};

static inline bool is_blank(char c)
{
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r');
}

static inline int peek(struct stepper *stepper)
{
    for (; stepper->at < stepper->end; stepper->at++, stepper->blanks++)
        if (!is_blank(*stepper->at))
            return (uint8_t)*stepper->at;
    return -1;
}

int stepper_peek(struct stepper *stepper)
{
    return peek(stepper);
}

static inline bool take(struct stepper *stepper, char c)
{
    bool is_next = stepper->at < stepper->end && *stepper->at == c;
    stepper->at += is_next;
    return is_next;
}

static inline bool take_token(struct stepper *stepper, char c)
{
    return peek(stepper) == c && take(stepper, c);
}

static bool take_one_of(struct stepper *stepper, const char *set)
{
    return stepper->at < stepper->end && ascii_is_one_of(*stepper->at, set) &&
           take(stepper, *stepper->at);
}

static bool take_word(struct stepper *stepper, const char *word)
{
    while (*word && take(stepper, *word))
        word++;
    return !*word;
}

static inline bool take_digits(struct stepper *stepper)
{
    const char *start = stepper->at;
    while (stepper->at < stepper->end && ascii_is_digit(*stepper->at))
        stepper->at++;
    return stepper->at > start;
}

static bool take_number(struct stepper *stepper)
{
    take(stepper, '-');
    if ((!take(stepper, '0') && !take_digits(stepper)) ||
        (take(stepper, '.') && !take_digits(stepper)))
        return false;
    if (!take(stepper, 'e') && !take(stepper, 'E'))
        return true;
    take_one_of(stepper, "+-");
    return take_digits(stepper);
}

static bool take_escape(struct stepper *stepper)
{
    if (!take(stepper, 'u'))
        return take_one_of(stepper, "\"\\/bfnrt");
    for (int i = 0; i < 4; i++)
        if (!take_one_of(stepper, "0123456789abcdefABCDEF"))
            return false;
    return true;
}

static bool take_beyond_ascii(struct stepper *stepper)
{
    int32_t character;
    utf8proc_ssize_t width =
        utf8proc_iterate((const uint8_t *)stepper->at, stepper->end - stepper->at, &character);
    if (width > 1)
        stepper->at += width;
    return width > 1;
}

static inline bool take_string(struct stepper *stepper)
{
    if (!take(stepper, '"'))
        return false;
    for (;;) {
        const char *at = stepper->at;
        while (at < stepper->end && (int8_t)*at >= ' ' && *at != '"' && *at != '\\')
            at++;
        stepper->at = at;
        if (take(stepper, '"'))
            return true;
        if (!(take(stepper, '\\') ? take_escape(stepper) : take_beyond_ascii(stepper)))
            return false;
    }
}

static bool take_value(struct stepper *stepper);

static inline bool take_member(struct stepper *stepper, stepper_visit *visit, void *context)
{
    peek(stepper);
    const char *start = stepper->at;
    if (!take_string(stepper))
        return false;
    struct text name = text_between(start, stepper->at);
    return take_token(stepper, ':') &&
           (visit ? visit(stepper, name, context) : take_value(stepper));
}

static bool take_container(struct stepper *stepper, char opener, stepper_visit *visit,
                           void *context)
{
    char closer = opener == '{' ? '}' : ']';
    if (stepper->depth == MAX_DEPTH || !take_token(stepper, opener))
        return false;
    stepper->depth++;
    for (bool has_more = peek(stepper) != closer; has_more; has_more = take_token(stepper, ','))
        if (!(opener == '{' ? take_member(stepper, visit, context) : take_value(stepper)))
            return false;
    stepper->depth--;
    return take_token(stepper, closer);
}

static bool take_value(struct stepper *stepper)
{
    switch (peek(stepper)) {
    case '{':
    case '[':
        return take_container(stepper, *stepper->at, NULL, NULL);
    case '"':
        return take_string(stepper);
    case 't':
        return take_word(stepper, "true");
    case 'f':
        return take_word(stepper, "false");
    case 'n':
        return take_word(stepper, "null");
    default:
        return take_number(stepper);
    }
}

bool stepper_value(struct stepper *stepper, struct text *value)
{
    peek(stepper);
    const char *start = stepper->at;
    if (!take_value(stepper))
        return false;
    *value = text_between(start, stepper->at);
    return true;
}

bool stepper_object(struct stepper *stepper, stepper_visit *visit, void *context)
{
    return take_container(stepper, '{', visit, context);
}

struct text stepper_squeeze(char *room, struct text value)
{
    struct stepper stepper = { .at = value.data, .end = text_end(value) };
    size_t length = 0;
    while (peek(&stepper) >= 0) {
        const char *start = stepper.at;
        if (!take_string(&stepper))
            stepper.at++;
        memcpy(room + length, start, (size_t)(stepper.at - start));
        length += (size_t)(stepper.at - start);
    }
    return (struct text){ room, length };
}
