#include "server/os/filter.h"

static char *fill_in(const char *word, const char *input, const char *output)
{
    const char *const places[][2] = { { "{input}", input }, { "{output}", output } };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *at = strstr(word, places[i][0]);
        if (at)
            return xformat("%.*s%s%s", (int)(at - word), word, places[i][1],
                           at + strlen(places[i][0]));
    }
    return xstrdup(word);
}

void filter_fill_in(const struct filter *filter, const char *input, const char *output,
                    string_list *out)
{
    list_each (word, filter->words)
        list_add(out, fill_in(*word, input, output));
    list_add(out, NULL);
}
