#include "codecs/json/path.h"

enum {
    MAX_BYTES_READ = 1 << 28
};

static bool take(struct text *rest, char c)
{
    if (!rest->length || rest->data[0] != c)
        return false;
    *rest = text_from(*rest, 1);
    return true;
}

/* It stands for itself both in a path and in JSON. */
static bool is_plain(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_' || c == '-' || c == '$';
}

static bool parse_plain_step(struct text *rest, bool may_omit_dot, struct path_step *step)
{
    bool is_element = take(rest, '[');
    if (!is_element && !take(rest, '.') && !may_omit_dot)
        return false;
    struct text word = { rest->data, 0 };
    while (word.length < rest->length && is_plain(word.data[word.length]))
        word.length++;
    *rest = text_from(*rest, word.length);
    int64_t index = 0;
    if (is_element && !(text_to_integer(word, &index) && index >= 0 && take(rest, ']')))
        return false;
    *step = (struct path_step){ .name = is_element ? NO_TEXT : word, .index = (size_t)index };
    return word.length;
}

bool json_path_select_plain(struct text json, struct text path, struct text *match)
{
    struct text rest = path;
    if (!take(&rest, '$') && text_equal(path, TEXT(".")))
        rest.length = 0;
    struct path_step step;
    size_t bytes_read = 0;
    for (*match = json; rest.length; *match = json_follow_step(*match, step))
        if (!parse_plain_step(&rest, rest.data == path.data, &step) ||
            (bytes_read += match->length) > MAX_BYTES_READ)
            return false;
    return true;
}
