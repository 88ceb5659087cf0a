#include "codecs/game/outline.h"

#include "codecs/base/fold.h"
#include "codecs/json/scan.h"

/* Of one name, so that a search stays short. */
enum {
    MAX_SPELLINGS = 64
};

struct outlined_store {
    struct item item; /* By folded name, since the rules may come to have other stores. */
    struct table keys;
};

struct reading {
    struct outline *outline;
    const struct ruleset *rules;
    const char *file;
    struct json_document document;
    struct error *error;
    struct buffer name;
    struct buffer folded;
};

static void outline_clear(void *object)
{
    struct outline *outline = object;
    string_list_clear(&outline->packs);
    for (size_t i = 0; i < NAME_SPACE_COUNT; i++)
        table_clear(&outline->spaces[i]);
    table_clear(&outline->stores);
}

struct outline *outline_new(void)
{
    return shared_new(sizeof(struct outline), outline_clear);
}

static void outlined_clear(void *object)
{
    shared_unref(((struct outlined *)object)->other);
}

static void outlined_store_clear(void *object)
{
    table_clear(&((struct outlined_store *)object)->keys);
}

static void add_name(struct reading *reading, struct table *names, struct text spelling)
{
    reading->folded.length = 0;
    fold_append(&reading->folded, spelling);
    struct outlined *name =
        item_new(sizeof *name + spelling.length + 1, buffer_text(&reading->folded), outlined_clear);
    text_place(name->spelling, spelling);
    struct outlined *other = table_find_like(names, &name->item);
    size_t spellings = 0;
    for (const struct outlined *each = other; each; each = each->other)
        spellings += strcmp(each->spelling, name->spelling) == 0 ? MAX_SPELLINGS : 1;
    if (spellings < MAX_SPELLINGS) {
        name->other = shared_ref(other);
        table_put(names, name);
    }
    shared_unref(name);
}

static void add_path(struct reading *reading, struct text path)
{
    struct table *paths = &reading->outline->spaces[NAME_PATH];
    add_name(reading, paths, path);
    if (!text_starts_with(path, TEXT(COMMON_FOLDER)))
        reading->outline->lists_server_files = true;
    list_each (alias, &reading->rules->file_aliases) {
        if (!text_ends_with(path, text_of(alias->ending)))
            continue;
        char *other = xformat("%.*s%s", (int)(path.length - strlen(alias->ending)), path.data,
                              alias->stands_for);
        add_name(reading, paths, text_of(other));
        free(other);
    }
}

static bool fail_at(struct reading *reading, struct text value, const char *complaint)
{
    struct position at = json_locate(&reading->document, &(struct json_mark){ 0 },
                                     value.data ? value.data : reading->document.json->data);
    return error_set(reading->error, "%s:%u:%u: %s", reading->file, at.line, at.column, complaint);
}

/* Without a table, they are the names of packs. */
static bool read_names(struct reading *reading, struct text list, struct table *names)
{
    if (list.data && !is_json_array(list))
        return fail_at(reading, list, "an outline has a list of names here");
    for (struct json_cursor element = json_enter(list); json_step(&element);) {
        if (!is_json_string(element.value))
            return fail_at(reading, element.value, "an outline has a name in quotes here");
        reading->name.length = 0;
        json_unescape(&reading->name, json_unquote(element.value));
        struct text name = buffer_text(&reading->name);
        if (!names)
            list_add(&reading->outline->packs, text_copy(name));
        else if (names == &reading->outline->spaces[NAME_PATH])
            add_path(reading, name);
        else
            add_name(reading, names, name);
    }
    return true;
}

static struct table *keys_of(struct outline *outline, struct text escaped)
{
    if (text_equal(escaped, TEXT(ROLE_STORE)))
        return &outline->spaces[NAME_ROLE];
    struct buffer name = { 0 };
    json_unescape(&name, escaped);
    char *folded = fold_copy(buffer_text(&name));
    struct outlined_store *store = table_find(&outline->stores, text_of(folded));
    if (!store)
        store = table_adopt(&outline->stores,
                            item_new(sizeof *store, text_of(folded), outlined_store_clear));
    free(folded);
    buffer_clear(&name);
    return &store->keys;
}

static bool read_keys(struct reading *reading, struct text stores)
{
    if (!is_json_object(stores))
        return fail_at(reading, stores, "an outline has an object of stores here");
    for (struct json_cursor store = json_enter(stores); json_step(&store);)
        if (!read_names(reading, store.value, keys_of(reading->outline, store.name)))
            return false;
    return true;
}

static bool read_member(struct reading *reading, struct text name, struct text value)
{
    struct table *spaces = reading->outline->spaces;
    if (text_equal(name, TEXT("keys")))
        return read_keys(reading, value);
    if (text_equal(name, TEXT("files")))
        return read_names(reading, value, &spaces[NAME_PATH]);
    if (text_equal(name, TEXT("translations")))
        return read_names(reading, value, &spaces[NAME_TRANSLATION]);
    if (text_equal(name, TEXT("packs")))
        return read_names(reading, value, NULL);
    return text_equal(name, TEXT("format")) || text_equal(name, TEXT("version")) ||
           fail_at(reading, json_quoted_name(name), "an outline has no such member");
}

static bool read_document(struct reading *reading)
{
    struct text json = blob_text(reading->document.json);
    struct text format = json_member(json, TEXT("format"));
    if (!text_equal(format, TEXT("\"" OUTLINE_FORMAT "\"")))
        return fail_at(reading, format, "this is not an outline; `assetd outline` makes one");
    struct text version = json_member(json, TEXT("version"));
    int64_t number;
    if (!version.data || !text_to_integer(version, &number) || number != OUTLINE_VERSION)
        return fail_at(reading, version,
                       "this assetd does not know the outline's version; make the outline again "
                       "with this one, or upgrade it");
    for (struct json_cursor member = json_enter(json); json_step(&member);)
        if (!read_member(reading, member.name, member.value))
            return false;
    return true;
}

bool outline_read(struct outline *outline, const struct ruleset *rules, const char *file,
                  struct text bytes, struct error *error)
{
    struct reading reading = { .outline = outline, .rules = rules, .file = file, .error = error };
    problem_list problems = { 0 };
    bool ok = json_decode(bytes, (struct json_dialect){ .max_depth = 3 }, (struct place){ 0 },
                          &reading.document, &problems);
    /* Such as a second outline after the first, or a store given twice. Names would be lost. */
    if (!ok || problems.count) {
        struct position at = problems.items[problems.count - 1]->position;
        ok = error_set(error,
                       "%s:%u:%u: this is not a whole outline as `assetd outline` prints it [%s]",
                       file, at.line ? at.line : 1, at.line ? at.column : 1,
                       problem_kinds[problems.items[problems.count - 1]->code].name);
    }
    ok = ok && read_document(&reading);
    shared_list_clear(&problems);
    json_document_clear(&reading.document);
    buffer_clear(&reading.name);
    buffer_clear(&reading.folded);
    return ok;
}

const struct table *outline_names(const struct outline *outline, struct name name)
{
    static const struct table none;
    if (!outline)
        return &none;
    if (name.space != NAME_ASSET)
        return &outline->spaces[name.space];
    const struct outlined_store *store =
        name.store ? table_find_like(&outline->stores, &name.store->item) : NULL;
    return store ? &store->keys : &none;
}

const char *outline_spelling(const struct outline *outline, struct name name)
{
    const struct table *names = outline_names(outline, name);
    if (!names->count)
        return NULL;
    char *folded = fold_copy(name.text);
    const struct outlined *found = table_find(names, text_of(folded));
    free(folded);
    while (found && found->other && !text_equal(text_of(found->spelling), name.text))
        found = found->other;
    return found ? found->spelling : NULL;
}

bool outline_has(const struct outline *outline, struct name name)
{
    const char *spelling = outline_spelling(outline, name);
    return spelling && (!name_minds_case(name.space) || text_equal(text_of(spelling), name.text));
}

bool outline_has_key(const struct outline *outline, const struct store_type *store, struct text key)
{
    return outline_has(outline, (struct name){ NAME_ASSET, store, key });
}

bool outline_has_file(const struct outline *outline, struct text path)
{
    if (!outline)
        return false;
    char *whole = xformat(COMMON_FOLDER "%.*s", (int)path.length, path.data);
    bool has = outline_has(outline, (struct name){ .space = NAME_PATH, .text = text_of(whole) });
    free(whole);
    return has;
}
