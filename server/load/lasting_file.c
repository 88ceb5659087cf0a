#include "server/load/lasting_file.h"

#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "packs/disk/files.h"

#include <errno.h>

enum {
    FORMAT = 1,
    MAX_CHANGES = 1000,
    MAX_FILE_BYTES = 1 << 20,
};

struct lasting_change lasting_change_copy(const struct lasting_change *change)
{
    struct lasting_change copy = *change;
    copy.name = xstrdup(change->name);
    copy.folder = xstrdup(change->folder);
    copy.real_folder = xstrdup(change->real_folder);
    copy.inner = xstrdup(change->inner);
    copy.path = xstrdup(change->path);
    return copy;
}

void lasting_change_clear(struct lasting_change *change)
{
    free(change->name);
    free(change->folder);
    free(change->real_folder);
    free(change->inner);
    free(change->path);
}

static bool is_path(const char *path)
{
    return text_is_plain(text_of(path), MAX_PATH_BYTES);
}

static bool only_goes_down(const char *path)
{
    for (struct text rest = text_of(path); rest.data;) {
        struct text step = text_cut(&rest, '/');
        if (!step.length || text_is(step, ".") || text_is(step, ".."))
            return false;
    }
    return is_path(path);
}

static bool read_change(struct text json, lasting_change_list *changes, struct error *error)
{
    struct text kind = json_member(json, TEXT("change"));
    struct lasting_change change = {
        .is_removal = text_equal(kind, TEXT("\"remove\"")),
        .name = json_string_copy(json_member(json, TEXT("name"))),
        .folder = json_string_copy(json_member(json, TEXT("folder"))),
        .real_folder = json_string_copy(json_member(json, TEXT("real_folder"))),
        .inner = json_string_copy(json_member(json, TEXT("pack"))),
    };
    list_add(changes, change);
    const char *fault = !change.is_removal && !text_equal(kind, TEXT("\"add\"")) ? "change"
                        : !change.name                                           ? "name"
                        : !is_path(change.folder)                                ? "folder"
                        : !change.real_folder                                    ? "real_folder"
                        : !only_goes_down(change.inner)                          ? "pack"
                                                                                 : NULL;
    return !fault || error_set(error, "entry %zu has no valid \"%s\"", changes->count, fault);
}

static bool read_changes(struct text json, lasting_change_list *changes, struct error *error)
{
    struct text list = json_member(json, TEXT("changes"));
    int64_t version = 0;
    if (text_to_integer(json_member(json, TEXT("version")), &version) && version > FORMAT)
        return error_set(error, "it is in format %lld, of a later assetd", (long long)version);
    if (version != FORMAT || !is_json_array(list))
        return error_set(error, "it lacks \"version\" or \"changes\"");
    if (json_count(list) > MAX_CHANGES)
        return error_set(error, "it has more than %d entries", MAX_CHANGES);
    for (struct json_cursor entry = json_enter(list); json_step(&entry);)
        if (!read_change(entry.value, changes, error))
            return false;
    return true;
}

bool lasting_file_parse(struct text bytes, lasting_change_list *changes, struct error *error)
{
    /* It may have been mended in an editor that writes a byte order mark. */
    size_t start = text_starts_with(bytes, TEXT("\xEF\xBB\xBF")) ? 3 : 0;
    struct buffer json = { 0 };
    struct json_parse_error where = { 0 };
    bool ok = json_canonicalize(text_from(bytes, start), false, &json, &where) == JSON_PARSED
                  ? read_changes(buffer_text(&json), changes, error)
                  : error_set(error, "it is not JSON in UTF-8, at byte %zu", start + where.offset);
    buffer_clear(&json);
    return ok;
}

bool lasting_file_read(const char *state, lasting_change_list *changes, struct error *error)
{
    struct buffer bytes = { 0 };
    int failure = file_read_below(state, TEXT(LASTING_FILE), MAX_FILE_BYTES, false, &bytes);
    bool ok = failure == ENOENT;
    if (failure == ELOOP || failure == EINVAL)
        error_set(error, "it is a link, or not a plain file");
    else if (!failure)
        ok = lasting_file_parse(buffer_text(&bytes), changes, error);
    else if (!ok)
        error_set(error, "%s", errno_text(failure));
    buffer_clear(&bytes);
    return ok || error_set(error,
                           "cannot read the lasting pack changes in %s/" LASTING_FILE
                           ": %s. To go on, mend the file or put a copy back. Or move it away: "
                           "removed mods then load again and added packs do not, until the "
                           "changes are repeated with PERSIST",
                           state, error->message);
}

static bool write_change(struct buffer *json, const struct lasting_change *change,
                         struct error *error)
{
    json_open(json, NULL, '{');
    json_put_string(json, "change", change->is_removal ? "remove" : "add");
    json_put_string(json, "name", change->name);
    json_put_string(json, "folder", change->folder);
    json_put_string(json, "real_folder", change->real_folder);
    json_put_string(json, "pack", change->inner);
    buffer_add_char(json, '}');
    return (is_path(change->folder) && only_goes_down(change->inner)) ||
           error_set(error, "PERSIST needs a path in UTF-8 without control characters; rename it");
}

bool lasting_file_write(const char *state, const lasting_change_list *changes,
                        file_change_list *files, struct error *error)
{
    struct buffer json = { 0 };
    struct buffer text = { 0 };
    bool ok = true;
    buffer_add_char(&json, '{');
    json_put_integer(&json, "version", FORMAT);
    json_open(&json, "changes", '[');
    list_each (change, changes)
        ok = ok && write_change(&json, change, error);
    buffer_add_string(&json, "]}");
    json_write_indented(&text, buffer_text(&json));
    if (changes->count > MAX_CHANGES || text.length > MAX_FILE_BYTES)
        ok = error_set(error, "at most %d pack changes can last, in 1 MiB; PACK.FORGET drops one",
                       MAX_CHANGES);
    ok = ok && file_changes_make(files, state, LASTING_FILE, buffer_text(&text), error);
    buffer_clear(&json);
    buffer_clear(&text);
    return ok;
}
