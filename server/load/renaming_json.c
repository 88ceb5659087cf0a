/* A rename for programs. */
#include "codecs/json/write.h"
#include "server/load/renaming.h"

static void open_place(struct buffer *out, const char *file, struct position position)
{
    json_open(out, NULL, '{');
    json_put_string(out, "file", file);
    json_put_positive(out, "line", position.line);
    json_put_positive(out, "column", position.column);
}

static void put_edits(struct buffer *out, const struct renaming *renaming,
                      const struct renamed_file *file)
{
    const struct lines *lines = workspace_read(renaming->workspace, file->item.name.data);
    list_each (edit, &file->edits) {
        open_place(out, file->item.name.data, lines_position(lines, edit->span.start));
        json_put(out, "from");
        json_write_string(out, text_between(lines->text.data + edit->span.start,
                                            lines->text.data + edit->span.end));
        json_put_string(out, "to", edit->text);
        buffer_add_char(out, '}');
    }
}

/* `store` may be NULL. */
static void put_pair(struct buffer *out, const char *store, const char *from, const char *to)
{
    json_open(out, NULL, '{');
    if (store)
        json_put_string(out, "store", store);
    json_put_string(out, "from", from);
    json_put_string(out, "to", to);
    buffer_add_char(out, '}');
}

void renaming_put_json(struct buffer *out, const struct renaming *renaming, bool is_dry_run)
{
    static const char *const kinds[] = {
        [LEFTOVER_USE] = "use",
        [LEFTOVER_PATTERN] = "pattern",
        [LEFTOVER_UNSEARCHED] = "unsearched",
        [LEFTOVER_LOOK_ALIKE] = "look-alike",
        [LEFTOVER_NOTE] = "note",
    };
    const struct rename_plan *plan = &renaming->plan;
    json_put_bool(out, "applied", !is_dry_run);
    json_put_bool(out, "complete", renaming_is_complete(renaming));
    json_open(out, "keys", '[');
    list_each (key, &plan->names)
        put_pair(out, rename_store_of((*key)->from), (*key)->from.text.data, (*key)->to.text.data);
    buffer_add_char(out, ']');
    json_open(out, "moves", '[');
    list_each (file, &plan->files)
        if ((*file)->new_file)
            put_pair(out, NULL, (*file)->item.name.data, (*file)->new_file);
    buffer_add_char(out, ']');
    json_open(out, "edits", '[');
    list_each (file, &plan->files)
        put_edits(out, renaming, *file);
    buffer_add_char(out, ']');
    json_open(out, "aliases", '[');
    list_each (alias, &renaming->aliases)
        put_pair(out, alias->store->name, alias->old_key, alias->new_key);
    buffer_add_char(out, ']');
    char *lines =
        renaming->lines_to_add.length ? text_copy(buffer_text(&renaming->lines_to_add)) : NULL;
    json_put_string(out, "lines_to_add", lines);
    free(lines);
    json_open(out, "left", '[');
    list_each (leftover, &plan->leftovers) {
        open_place(out, leftover->file, leftover->position);
        json_put_string(out, "kind", kinds[leftover->kind]);
        json_put_string(out, "message", leftover->message);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
    report_write_json(out, "new_problems", &renaming->new_problems);
}
