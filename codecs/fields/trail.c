#include "codecs/fields/trail.h"

#include "codecs/json/scan.h"

/* A field is named in every problem below it, so one huge name must not be copied for each. */
enum {
    LONGEST_SHOWN_NAME = 200
};

void trail_write_field(struct buffer *out, const struct trail *trail)
{
    if (!trail)
        return;
    trail_write_field(out, trail->outer);
    if (!trail->name.data) {
        buffer_add_char(out, '[');
        buffer_add_integer(out, (int64_t)trail->index);
        buffer_add_char(out, ']');
        return;
    }
    if (trail->outer)
        buffer_add_char(out, '.');
    buffer_add(out, trail->name.length > LONGEST_SHOWN_NAME ? TEXT("(long name)") : trail->name);
}

void trail_write_key_suffix(struct buffer *out, const struct trail *trail)
{
    if (!trail)
        return;
    trail_write_key_suffix(out, trail->outer);
    buffer_add_char(out, '_');
    if (trail->name.data)
        json_unescape(out, trail->name);
    else
        buffer_add_integer(out, (int64_t)trail->index);
}

bool is_editor_member(struct text name)
{
    static const char *const names[] = {
        "$Title",    "$Comment",
        "$Author",   "$TODO",
        "$Groups",   "$WorkspaceID",
        "$NodeId",   "$NodeEditorMetadata",
        "$Position", "$FloatingFunctionNodes",
    };
    if (!name.length || name.data[0] != '$')
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(name, text_of(names[i])))
            return true;
    return false;
}
