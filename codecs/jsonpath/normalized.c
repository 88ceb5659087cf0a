#include "codecs/jsonpath/jsonpath.h"

/* It differs from canonical JSON in which quote is escaped, and in the case of hex digits. */
static void write_name(struct buffer *out, struct text escaped)
{
    for (const char *at = escaped.data; at < text_end(escaped); at++) {
        if (*at == '\'' || (*at == '\\' && at[1] != '"'))
            buffer_add_char(out, '\\');
        bool is_escape = *at == '\\';
        at += is_escape;
        buffer_add_char(out, *at);
        for (int digits = is_escape && *at == 'u' ? 4 : 0; digits--;)
            buffer_add_char(out, ascii_lower(*++at));
    }
}

void jsonpath_write_normalized(struct buffer *out, struct text json, struct text node)
{
    path_steps steps = { 0 };
    json_steps_to(&steps, json, node.data);
    buffer_add_char(out, '$');
    list_each (step, &steps) {
        if (!step->name.data) {
            buffer_format(out, "[%zu]", step->index);
            continue;
        }
        buffer_add_string(out, "['");
        write_name(out, step->name);
        buffer_add_string(out, "']");
    }
    list_clear(&steps);
}
