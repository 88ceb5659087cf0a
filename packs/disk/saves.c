#include "packs/disk/saves.h"

#include "codecs/base/buffer.h"
#include "packs/disk/files.h"
#include "packs/disk/hints.h"

enum {
    /* One save may touch a draft, a backup and a probe beside its file. */
    MAX_TOUCHED = 8,
    /* Of unfinished files, and of spoilers. Each may cost the loop a look at the disk. */
    MAX_FOLLOWED = 256,
};

struct save {
    struct item item; /* `outer`, a NUL and `inner`. */
    struct saved_path path;
    /* For a touched file. */
    enum folder_change last_change;
    bool is_new;
    /* For an unfinished one. */
    uint64_t begun_ms;
    uint64_t written_ms;
    bool may_be_link; /* Those are created too, and never closed. */
    bool is_left_out;
    enum {
        WRITE_AWAITED,
        WRITE_OVERDUE, /* The next scan reads it as it is. */
        WRITE_BEING_READ,
    } stage;
};

static struct save *reach(struct table *table, struct text name, struct saved_path path,
                          size_t most)
{
    struct save *save = table_find(table, name);
    if (save || table->count >= most)
        return save;
    save = table_adopt(table, item_new(sizeof *save, name, NULL));
    save->path = (struct saved_path){ .outer = save->item.name.data,
                                      .inner = text_from(save->item.name, strlen(path.outer) + 1),
                                      .is_content = path.is_content };
    return save;
}

static bool is_write(enum folder_change change)
{
    return change == FILE_CREATED || change == FILE_WRITTEN;
}

static void touch(struct saves *saves, struct text name, struct saved_path path,
                  enum folder_change change)
{
    size_t count = saves->touched.count;
    struct save *save = reach(&saves->touched, name, path, MAX_TOUCHED);
    saves->has_new_draft = false;
    if (!save) {
        saves->has_other_news = true;
        return;
    }
    if (saves->touched.count > count)
        save->is_new = change == FILE_CREATED;
    /* Many editors set the mode or the time last of all. */
    if (change != FILE_TOUCHED)
        save->last_change = change;
}

static bool is_in_scope(const struct saves *saves, struct saved_path path)
{
    return saves->can_be_spoilt && (!path.is_content || saves->is_scope_everywhere ||
                                    hints_cover(&saves->scope, text_of(path.outer), path.inner));
}

static bool note_write(struct saves *saves, struct text name, struct saved_path path,
                       enum folder_change change, uint64_t now_ms)
{
    size_t count = saves->unfinished.count;
    struct save *save = reach(&saves->unfinished, name, path, MAX_FOLLOWED);
    if (save && saves->unfinished.count > count)
        save->begun_ms = now_ms;
    if (save) {
        save->written_ms = now_ms;
        save->may_be_link = change == FILE_CREATED;
    }
    if (save && (save->is_left_out || save->stage != WRITE_AWAITED))
        return !save->is_left_out;
    if (is_in_scope(saves, path))
        reach(&saves->spoilers, name, path, MAX_FOLLOWED);
    return true;
}

bool saves_note(struct saves *saves, struct saved_path path, enum folder_change change,
                uint64_t now_ms)
{
    struct buffer buffer = { 0 };
    buffer_add(&buffer, (struct text){ path.outer, strlen(path.outer) + 1 });
    buffer_add(&buffer, path.inner);
    struct item name = item_probe(buffer_text(&buffer));
    bool is_news = !is_write(change) || note_write(saves, name.name, path, change, now_ms);
    if (!is_write(change) && change != FILE_TOUCHED)
        table_remove(&saves->unfinished, &name);
    if (is_news)
        touch(saves, name.name, path, change);
    buffer_clear(&buffer);
    return is_news;
}

void saves_note_draft(struct saves *saves)
{
    saves->has_new_draft = true;
}

/* The closing of any file may be among what was lost. */
void saves_note_loss(struct saves *saves)
{
    table_clear(&saves->unfinished);
    saves->has_other_news = true;
}

static bool was_draft(const struct save *save)
{
    return save->is_new && save->last_change == FILE_REMOVED;
}

/* A new file that is only closed may be a draft, which is yet to be renamed. */
static const struct save *find_only_save(const struct saves *saves)
{
    const struct save *only = NULL;
    if (saves->has_other_news || saves->has_new_draft)
        return NULL;
    table_each (const struct save, save, &saves->touched) {
        if (was_draft(save))
            continue;
        if (only || !(save->last_change == FILE_MOVED_IN ||
                      (save->last_change == FILE_CLOSED && !save->is_new)))
            return NULL;
        only = save;
    }
    return only;
}

bool saves_are_one(const struct saves *saves)
{
    return find_only_save(saves);
}

static char *path_of(const struct save *save)
{
    return xformat("%s/%s", save->path.outer, save->path.inner.data);
}

static bool is_empty_file(const struct save *save)
{
    char *path = path_of(save);
    struct file_status status;
    bool is_empty = path_status(path, LINKS_NOT_FOLLOWED, &status) == 0 &&
                    status.kind == PATH_FILE && !status.size;
    free(path);
    return is_empty;
}

static bool is_held_back(const struct save *save)
{
    return save && save->stage == WRITE_AWAITED;
}

enum save_progress saves_review(struct saves *saves)
{
    bool is_waiting = false;
    struct table all = table_share(&saves->unfinished);
    table_each (struct save, save, &all) {
        if (save->may_be_link && !save->is_left_out && !is_empty_file(save))
            table_remove(&saves->unfinished, &save->item);
        else
            is_waiting = is_waiting || (is_held_back(save) && !save->is_left_out);
        save->may_be_link = false;
    }
    table_clear(&all);
    bool has_more = saves->has_other_news;
    table_each (const struct save, save, &saves->touched)
        has_more = has_more || !(was_draft(save) ||
                                 is_held_back(table_find_like(&saves->unfinished, &save->item)));
    if (is_waiting)
        return has_more ? SAVES_UNFINISHED : SAVES_NOTHING;
    const struct save *only = find_only_save(saves);
    return only && !is_empty_file(only) ? SAVES_ONE : SAVES_OTHER;
}

void saves_stop_waiting(struct saves *saves)
{
    table_each (struct save, save, &saves->unfinished)
        save->is_left_out = is_held_back(save);
    table_clear(&saves->touched);
    saves->has_other_news = saves->has_new_draft = false;
}

static void hint(struct table *hints, const struct save *save)
{
    if (save->path.is_content)
        hints_add(hints, text_of(save->path.outer), save->path.inner);
}

bool saves_expire(struct saves *saves, struct table *hints, uint64_t now_ms)
{
    bool has_expired = false;
    struct table all = table_share(&saves->unfinished);
    table_each (struct save, save, &all) {
        bool has_paused = now_ms >= save->written_ms + LONGEST_WRITER_PAUSE_MS;
        if (!is_held_back(save) || (!has_paused && now_ms < save->begun_ms + LONGEST_WRITE_MS))
            continue;
        hint(hints, save);
        has_expired = saves->has_other_news = true;
        save->stage = WRITE_OVERDUE;
        save->is_left_out = false;
        /* Its next write starts the wait anew. */
        if (has_paused)
            table_remove(&saves->unfinished, &save->item);
    }
    table_clear(&all);
    return has_expired;
}

static void leave_out(struct table *hints, const struct save *save)
{
    if (save->path.is_content)
        hints_remove(hints, text_of(save->path.outer), save->path.inner);
}

void saves_begin_scan(struct saves *saves, struct table *hints, struct table *later,
                      struct scan_caution caution)
{
    if (caution.can_be_spoilt) {
        table_each (const struct save, save, &saves->touched)
            list_add(&saves->fresh_paths, path_of(save));
        table_each (const struct save, save, &saves->spoilers)
            list_add(&saves->fresh_paths, path_of(save));
    }
    saves_stop_waiting(saves);
    table_each (struct save, save, &saves->unfinished)
        if (is_held_back(save))
            leave_out(hints, save);
        else
            save->stage = WRITE_BEING_READ;
    if (caution.avoids_spoilers) {
        table_each (const struct save, save, &saves->spoilers) {
            leave_out(hints, save);
            hint(later, save);
            saves->has_other_news = true;
        }
    }
    table_clear(&saves->spoilers);
    saves->scope = table_share(hints);
    saves->is_scope_everywhere = caution.is_everywhere;
    saves->can_be_spoilt = caution.can_be_spoilt;
}

void saves_end_scan(struct saves *saves)
{
    table_each (struct save, save, &saves->unfinished) {
        if (save->stage != WRITE_BEING_READ)
            continue;
        save->stage = WRITE_AWAITED;
        save->begun_ms = save->written_ms;
    }
    table_clear(&saves->scope);
    string_list_clear(&saves->fresh_paths);
    saves->can_be_spoilt = false;
}

void saves_clear(struct saves *saves)
{
    table_clear(&saves->unfinished);
    table_clear(&saves->touched);
    table_clear(&saves->scope);
    table_clear(&saves->spoilers);
    string_list_clear(&saves->fresh_paths);
}
