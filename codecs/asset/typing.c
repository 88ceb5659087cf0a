#include "codecs/asset/typing.h"

#include "codecs/fields/trail.h"
#include "codecs/json/scan.h"

/* A schema may describe these for the sake of editors, but no value has them. */
static bool is_only_in_files(struct text name, bool is_at_top)
{
    return is_editor_member(name) || (is_at_top && text_equal(name, TEXT("Parent")));
}

struct fill_result typing_run(const struct store_type *type, struct text written, bool is_whole,
                              size_t max_bytes, struct buffer *out)
{
    out->length = 0;
    if (!type->typed)
        return (struct fill_result){ .status = FILL_DONE };
    struct fill_options options = { .max_bytes = max_bytes,
                                    .without_defaults = !is_whole,
                                    .leaves_out = is_only_in_files };
    struct fill_result result = schema_fill(type->schema, written, &options, out);
    if (result.status != FILL_DONE || text_equal(buffer_text(out), written))
        out->length = 0;
    return result;
}

char *typing_explain_failure(enum fill_status status, size_t max_bytes)
{
    return status == FILL_TOO_LARGE
               ? xformat("is larger than %zu bytes with the schema's defaults (limits.file_bytes)",
                         max_bytes)
               : xstrdup("takes too long to fill in: a pattern backtracks, branches multiply, or "
                         "the schema loops");
}

static bool closes(char token)
{
    return token == '}' || token == ']';
}

/* The two have the same tokens, but for the spelling of numbers and for what comes before a closing
 * bracket. */
void typing_list_defaults(stretch_list *stretches, struct text written, struct text typed)
{
    const char *at = typed.data;
    for (const char *own = written.data; own < text_end(written);
         own = json_token_end(own, text_end(written))) {
        const char *start = at;
        for (size_t depth = 0; closes(*own) && (depth || !closes(*at));
             at = json_token_end(at, text_end(typed)))
            depth += (size_t)((*at == '{' || *at == '[') - closes(*at));
        if (at != start)
            list_add(stretches, text_between(start, at));
        at = json_token_end(at, text_end(typed));
    }
}
