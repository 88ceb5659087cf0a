#include "codecs/scene/scene.h"

#include "codecs/base/fold.h"
#include "codecs/json/scan.h"
#include "codecs/scene/component.h"

static const struct store_type *find_by_folder(const struct ruleset *rules,
                                               const struct store_type *from, struct text folder)
{
    char *folded = fold_copy(folder);
    for (char *at = folded; (at = strchr(at, '\\'));)
        *at = '/';
    struct text inner = text_of(folded);
    inner = text_from(inner, text_starts_with(inner, TEXT("server/")) ? strlen("server/") : 0);
    size_t longest = 0;
    list_each (type, &rules->load_order) {
        struct text path = text_of((*type)->folded_path);
        if (path.length > longest && text_starts_with(inner, path) &&
            inner.data[path.length] == '/' && store_holds_scenes(*type)) {
            from = *type;
            longest = path.length;
        }
    }
    free(folded);
    return from;
}

struct scene_name scene_locate(const struct ruleset *rules, const struct store_type *from,
                               struct text path)
{
    struct text key = path;
    struct text store = text_cut(&key, ':');
    const struct store_type *named = key.data ? ruleset_find(rules, store) : NULL;
    if (named && store_holds_scenes(named))
        return (struct scene_name){ named, key };

    const char *start = text_end(path);
    while (start > path.data && start[-1] != '/' && start[-1] != '\\')
        start--;
    key = text_between(start, text_end(path));
    key.length -= text_ends_in(key, SCENE_EXTENSION) ? strlen(SCENE_EXTENSION) : 0;
    return (struct scene_name){ find_by_folder(rules, from, text_between(path.data, start)), key };
}

static bool is_same_scene(struct scene_name a, struct scene_name b)
{
    return a.type == b.type && fold_equal(a.key, b.key);
}

char *scene_path_of(const struct ruleset *rules, struct scene_name scene)
{
    char *path =
        xformat("%s/%.*s" SCENE_EXTENSION, scene.type->path, (int)scene.key.length, scene.key.data);
    if (!is_same_scene(scene_locate(rules, NULL, text_of(path)), scene))
        string_replace(&path,
                       xformat("%s:%.*s", scene.type->name, (int)scene.key.length, scene.key.data));
    return path;
}

struct text scene_entities(struct text scene)
{
    return json_member(json_member(scene, TEXT("scene")), TEXT("entities"));
}

struct scene_entry scene_entry_read(const json_outline *outline, struct text entry)
{
    struct scene_entry read = { 0 };
    for (struct json_cursor member = json_enter(entry);
         member.in_object && json_outline_step(outline, &member);) {
        if (text_equal(member.name, TEXT("name")))
            read.name = member.value;
        else if (text_equal(member.name, TEXT("components")) && is_json_object(member.value))
            read.components = member.value;
        else if (text_equal(member.name, TEXT("children")) && is_json_array(member.value))
            read.children = member.value;
        else if (text_equal(member.name, TEXT("expanded_from")) && is_json_string(member.value))
            read.expanded_from = member.value;
        else if (text_equal(member.name, TEXT("enabled")))
            read.is_disabled = json_text_is(member.value, 'f');
    }
    struct text path = json_member(json_member(read.components, SCENE_ROOT), TEXT("scene_path"));
    if (is_json_string(path) && path.length > 2 && !read.expanded_from.data)
        read.sub_scene = path;
    return read;
}

bool scene_entry_is_own_root(const struct scene_entry *entry, const struct ruleset *rules,
                             struct scene_name own)
{
    if (!entry->sub_scene.data)
        return !entry->expanded_from.data && json_member(entry->components, SCENE_ROOT).data;
    char *path = json_string_copy(entry->sub_scene);
    bool is_own = is_same_scene(scene_locate(rules, own.type, text_of(path)), own);
    free(path);
    return is_own;
}

struct sub_scene_search {
    const struct ruleset *rules;
    struct scene_name own;
    sub_scene_visitor *visit;
    void *context;
    json_outline outline;
};

static bool visit_sub_scene(const struct sub_scene_search *wanted, struct text token)
{
    char *path = json_string_copy(token);
    struct scene_name name = scene_locate(wanted->rules, wanted->own.type, text_of(path));
    struct sub_scene found = { .type = name.type, .key = name.key, .token = token };
    bool goes_on = wanted->visit(wanted->context, &found);
    free(path);
    return goes_on;
}

static bool search(const struct sub_scene_search *wanted, struct text entries, bool is_first)
{
    for (struct json_cursor next = json_enter(entries); json_outline_step(&wanted->outline, &next);
         is_first = false) {
        struct scene_entry entry = scene_entry_read(&wanted->outline, next.value);
        bool is_sub_scene =
            entry.sub_scene.data &&
            !(is_first && scene_entry_is_own_root(&entry, wanted->rules, wanted->own));
        if ((is_sub_scene && !visit_sub_scene(wanted, entry.sub_scene)) ||
            !search(wanted, entry.children, false))
            return false;
    }
    return true;
}

bool scene_each_sub_scene(const struct ruleset *rules, const struct store_type *store,
                          struct text key, struct text scene, sub_scene_visitor *visit,
                          void *context)
{
    if (!text_contains(scene, TEXT("\"scene_path\"")))
        return true;
    struct sub_scene_search wanted = { .rules = rules,
                                       .own = { .type = store, .key = key },
                                       .visit = visit,
                                       .context = context,
                                       .outline = json_outline_if_deep(scene) };
    bool went_on = search(&wanted, scene_entities(scene), true);
    list_clear(&wanted.outline);
    return went_on;
}
