/* Makes a rename on disk, in an order that a watching daemon can follow: the aliases, then the
 * uses, and last the files' names. */
#include "codecs/base/encoding.h"
#include "packs/disk/files.h"
#include "server/load/renaming.h"
#include "server/os/interruption.h"

enum {
    /* UTF-32 at its worst, and a mark. */
    MOST_BYTES_PER_BYTE = 8,
};

struct step {
    const struct renamed_file *file;
    char *root;
    char *path; /* Below the root, as the file is named now. */
    struct buffer content;
};

typedef LIST(struct step) step_list;

static struct step step_for(const struct renamed_file *file)
{
    const char *shown = file->item.name.data;
    if (file->pack)
        return (struct step){ file, xstrdup(file->pack->path),
                              xstrdup(pack_inner_path(file->pack, shown)) };
    return (struct step){ file, path_outer_folder(shown),
                          text_copy(text_last_step(file->item.name)) };
}

/* Fails if the file is no longer as it was read. */
static bool make_content(struct step *step, const struct renaming *renaming, struct error *error)
{
    const char *shown = step->file->item.name.data;
    struct text old = workspace_read(renaming->workspace, shown)->text;
    struct buffer bytes = { 0 };
    struct buffer edited = { 0 };
    struct unicode_text now = { 0 };
    size_t most =
        renaming->before->config->rules->limits.file_bytes + MOST_BYTES_PER_BYTE * old.length;
    int failure = file_read_below(step->root, text_of(step->path), most, false, &bytes);
    encoding_decode(buffer_text(&bytes), &now);
    text_edits_apply_all(&edited, old, &step->file->edits);
    step->content.length = 0;
    bool ok =
        (!failure || error_set(error, "cannot read %s: %s", shown, errno_text(failure))) &&
        (text_equal(now.text, old) ||
         error_set(error, "%s has changed since it was read", shown)) &&
        (encoding_replace_text(buffer_text(&bytes), &now, buffer_text(&edited), &step->content) ||
         error_set(error, "%s is damaged UTF-16 or UTF-32", shown));
    buffer_clear(&now.converted);
    buffer_clear(&edited);
    buffer_clear(&bytes);
    return ok;
}

static bool may_go_on(struct error *error)
{
    return !interruption_has_come() || error_set(error, "interrupted");
}

static bool move(file_change_list *changes, struct step *step, const char *name,
                 struct error *error)
{
    if (!file_changes_move(changes, step->root, step->path, name, error))
        return false;
    string_replace(&step->path, xformat("%.*s%s", (int)text_folder(text_of(step->path)).length,
                                        step->path, name));
    return true;
}

/* A daemon that saw one pack's new key beside another's old one would give it a new number. So
 * where several files move, all go out of its sight before the first comes back. */
static bool hide_moving_files(file_change_list *changes, step_list *steps, struct error *error)
{
    size_t moves = 0;
    list_each (step, steps)
        moves += step->file->new_file != NULL;
    bool ok = true;
    list_each (step, steps) {
        if (!ok || moves == 1 || !step->file->new_file)
            continue;
        char *hidden = xformat(".%.240s.renaming", text_last_step(text_of(step->path)).data);
        ok = move(changes, step, hidden, error);
        free(hidden);
    }
    return ok;
}

static bool take_steps(file_change_list *changes, step_list *steps, const struct renaming *renaming,
                       struct error *error)
{
    list_each (step, steps)
        if (!make_content(step, renaming, error))
            return false;
    /* Each is looked at again, since writing those before it took time. */
    list_each (step, steps)
        if (step->file->edits.count && !(may_go_on(error) && make_content(step, renaming, error) &&
                                         file_changes_make(changes, step->root, step->path,
                                                           buffer_text(&step->content), error)))
            return false;
    if ((renaming->aliases.count && !hide_moving_files(changes, steps, error)) || !may_go_on(error))
        return false;
    /* Once a daemon may have seen the new key, it is better to finish. */
    list_each (step, steps)
        if (step->file->new_file &&
            !move(changes, step, text_last_step(text_of(step->file->new_file)).data, error))
            return false;
    return true;
}

bool renaming_change_files(const struct renaming *renaming, file_change_list *changes,
                           struct error *error)
{
    step_list steps = { 0 };
    list_each (file, &renaming->plan.files)
        list_add(&steps, step_for(*file));
    bool ok = take_steps(changes, &steps, renaming, error);
    list_each (step, &steps) {
        free(step->root);
        free(step->path);
        buffer_clear(&step->content);
    }
    list_clear(&steps);
    return ok;
}
