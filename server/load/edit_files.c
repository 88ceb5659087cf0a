/* One file of a writable pack, as an editor deals with it: by its text, and by a hash of its bytes.
 * These go by the disk, so they hold for what a gate keeps back, and for what no scan has seen. */
#include "codecs/base/encoding.h"
#include "codecs/base/hash.h"
#include "codecs/json/write.h"
#include "packs/disk/files.h"
#include "server/load/starting_text.h"
#include "server/report/texts.h"
#include "store/editor/completion/completion.h"
#include "store/questions/questions.h"

#include <errno.h>

struct edit {
    struct write write;
    const struct source *old; /* NULL unless a scan has found the file. */
    char *path;               /* Inside the pack. NULL in memory. */
    char *file;               /* As it is shown. */
    char *hash;               /* NULL if there is no such file. */
    struct buffer bytes;
    struct unicode_text decoded;
};

static bool choose_file(struct edit *edit, struct text which)
{
    struct write *write = &edit->write;
    bool is_patch = !text_is(which, "ASSET");
    bool is_named = is_patch && !text_is(which, "PATCH");
    source_list files = { 0 };
    write_list_files(write, is_patch, &files);
    list_each (source, &files)
        if (is_named ? text_equal(text_of((*source)->file), which) : !is_patch || !edit->old)
            edit->old = *source;
    list_clear(&files);
    write->kind = edit->old ? edit->old->kind : is_patch ? SOURCE_PATCH : SOURCE_ASSET;
    /* A new file in another case would change how the key is spelled. */
    if (entry_is_defined(write->entry))
        write->key = text_of(entry_spelling(write->entry)->key);
    return edit->old || !is_named ||
           error_set_kind(&write->load->error, ERROR_GONE,
                          "the pack \"%s\" has no patch %.*s for %s:%.*s",
                          write->pack->item.name.data, TEXT_SHOWN(which), write->type->name,
                          TEXT_SHOWN(write->key));
}

static bool read_from_disk(struct edit *edit, bool *exists)
{
    const struct write *write = &edit->write;
    if (!(edit->path = write_find_path(write, edit->old)))
        return false;
    edit->file = write_show_path(write, edit->path);
    int failure = file_read_below(write->pack->path, text_of(edit->path),
                                  write->before->rules->limits.file_bytes, false, &edit->bytes);
    *exists = !failure;
    return !failure || failure == ENOENT ||
           error_set(&write->load->error, "cannot read %s: %s", edit->file, errno_text(failure));
}

static bool edit_begin(struct edit *edit, struct load *load)
{
    *edit = (struct edit){ .write = write_begin(load) };
    struct write *write = &edit->write;
    if (!write_find_pack(write, load->request.pack) ||
        !write_read_address(write, load->request.address) ||
        !choose_file(edit, load->request.which))
        return false;
    bool exists = edit->old;
    if (write->pack->path && !read_from_disk(edit, &exists))
        return false;
    if (!write->pack->path) {
        edit->file = memory_file_name(write->pack->item.name, write->type, write->key, write->kind);
        if (edit->old)
            json_write_indented(&edit->bytes, definition_body(edit->old->definitions));
    }
    if (exists)
        edit->hash = xstrdup(digest_show(hash_lasting(0, buffer_text(&edit->bytes))).digits);
    encoding_decode((struct text){ buffer_string(&edit->bytes), edit->bytes.length },
                    &edit->decoded);
    return true;
}

/* Returns `ok`. */
static bool edit_end(struct edit *edit, bool ok)
{
    buffer_clear(&edit->decoded.converted);
    buffer_clear(&edit->bytes);
    free(edit->hash);
    free(edit->file);
    free(edit->path);
    return write_end(&edit->write, ok);
}

/* All that follows the byte order mark, though it may be no UTF-8. Of damaged UTF-16, its start. */
static struct text readable_text(const struct edit *edit)
{
    const struct unicode_text *decoded = &edit->decoded;
    return decoded->complaint && !decoded->converted.data && decoded->text.data
               ? text_between(decoded->text.data, text_end(buffer_text(&edit->bytes)))
               : decoded->text;
}

bool open_file(struct load *load)
{
    struct edit edit;
    if (!edit_begin(&edit, load))
        return edit_end(&edit, false);
    struct buffer *json = &load->answer;
    struct buffer start = { 0 };
    if (!edit.hash)
        starting_text_write(&start, &edit.write, edit.file, edit.path);
    buffer_add_char(json, '{');
    json_put_string(json, "file", edit.file);
    json_put_string(json, "hash", edit.hash);
    json_put(json, "text");
    json_write_string(json, edit.hash ? readable_text(&edit) : buffer_text(&start));
    json_put_string(json, "damage", edit.decoded.complaint);
    buffer_add_char(json, '}');
    buffer_clear(&start);
    return edit_end(&edit, true);
}

/* In the encoding of the old file, and with its mark. A damaged one gives way to UTF-8. */
static void encode(struct buffer *out, const struct edit *edit, struct text text)
{
    struct text old = buffer_text(&edit->bytes);
    if (old.length && !edit->decoded.complaint &&
        encoding_replace_text(old, &edit->decoded, text, out))
        return;
    out->length = 0;
    buffer_add_string(out, text_starts_with(old, TEXT("\ufeff")) ? "\ufeff" : "");
    buffer_add(out, text);
}

/* Writes the request's text, or without one deletes the file. A dry run only takes note of that. */
static bool change_file(struct edit *edit)
{
    struct write *write = &edit->write;
    struct load *load = write->load;
    if (!load->request.json.data && !edit->old)
        return error_set_kind(&load->error, ERROR_GONE, "the daemon has loaded no file %s",
                              edit->file);
    struct buffer bytes = { 0 };
    if (load->request.json.data) {
        encode(&bytes, edit, load->request.json);
        write->json = (struct text){ buffer_string(&bytes), bytes.length };
    }
    bool ok = write_file(write, &(source_list){ &edit->old, edit->old != NULL });
    write->json = NO_TEXT;
    buffer_clear(&bytes);
    return ok;
}

bool save_file(struct load *load)
{
    struct edit edit;
    if (!edit_begin(&edit, load))
        return edit_end(&edit, false);
    if (!text_is(load->request.expected_version, edit.hash ? edit.hash : "0"))
        return edit_end(&edit, error_set_kind(&load->error, ERROR_CONFLICT,
                                              "%s has changed since it was opened", edit.file));
    return edit_end(&edit, change_file(&edit));
}

static bool begin_trial(struct edit *edit, struct load *load)
{
    if (!edit_begin(edit, load) || !change_file(edit))
        return false;
    load_build(load);
    return true;
}

bool try_file(struct load *load)
{
    struct edit edit;
    if (!begin_trial(&edit, load))
        return edit_end(&edit, false);
    const source_list *added = &edit.write.trial.added;
    const struct source *source = added->count ? added->items[0] : NULL;
    struct asset_id *id = asset_id_new(edit.write.type, edit.write.key);
    buffer_add_char(&load->answer, '{');
    put_edit_outcome(&load->answer, load->changes, id, source,
                     source ? write_find_failure(load->changes->next, source) : NULL);
    buffer_add_char(&load->answer, '}');
    shared_unref(id);
    return edit_end(&edit, true);
}

bool complete_in_file(struct load *load)
{
    struct edit edit;
    if (!begin_trial(&edit, load))
        return edit_end(&edit, false);
    struct text text = load->request.json;
    struct buffers buffers = { 0 };
    struct texts texts;
    char *path = path_absolute(edit.file);
    buffers_put(&buffers, path, text);
    texts_init(&texts, load->changes->next, &buffers);
    struct completion completion =
        completion_new(&texts.workspace, edit.file, text, load->request.caret);
    completion_write_json(&load->answer, &completion, text, load->request.caret);
    completion_clear(&completion);
    texts_clear(&texts);
    buffers_clear(&buffers);
    free(path);
    return edit_end(&edit, true);
}
