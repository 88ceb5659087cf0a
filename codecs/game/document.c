#include "codecs/base/hash.h"
#include "codecs/game/decoders.h"

static const struct {
    enum document_appetite appetite;
    bool answers_others; /* So the base game's is read too. */
    bool is_patch;
    bool is_media;
} kinds[DOCUMENT_KIND_COUNT] = {
    [DOCUMENT_PLUGIN] = { READS_ALL },
    [DOCUMENT_WORLD] = { READS_ALL },
    [DOCUMENT_ROLE] = { READS_ALL, .answers_others = true },
    [DOCUMENT_LANGUAGE] = { READS_ALL, .answers_others = true },
    [DOCUMENT_MARKUP] = { READS_ALL, .answers_others = true },
    [DOCUMENT_MODEL] = { READS_ALL, .is_media = true },
    [DOCUMENT_ANIMATION] = { READS_ALL, .is_media = true },
    [DOCUMENT_PREFAB] = { READS_ALL, .is_media = true },
    [DOCUMENT_IMAGE] = { READS_START, .is_media = true },
    [DOCUMENT_SOUND] = { READS_START, .answers_others = true, .is_media = true },
    [DOCUMENT_PATCH] = { READS_ALL, .is_patch = true },
    [DOCUMENT_BATCH] = { READS_ALL, .is_patch = true },
    [DOCUMENT_VARS] = { READS_ALL, .is_patch = true },
    [DOCUMENT_HYTALOR] = { READS_ALL, .is_patch = true },
};

/* The first row that fits. Both parts match in any case. */
static const struct {
    const char *folder;
    const char *ending;
    enum document_kind kind;
} places[] = {
    { "", ".patch", DOCUMENT_PATCH },
    { "", ".put", DOCUMENT_PATCH },
    { "", ".batch", DOCUMENT_BATCH },
    { "", ".vars", DOCUMENT_VARS },
    { "Server/Patch/", ".json", DOCUMENT_HYTALOR },
    { "Server/NPC/Roles/", ".json", DOCUMENT_ROLE },
    { "Server/Languages/", ".lang", DOCUMENT_LANGUAGE },
    { "Server/", ".prefab.json", DOCUMENT_PREFAB },
    { "Server/World/", ".json", DOCUMENT_WORLD },
    { "Server/Instances/", ".json", DOCUMENT_WORLD },
    { "Server/", ".json", DOCUMENT_PLUGIN },
    { "Common/", ".json", DOCUMENT_PLUGIN },
    { "Common/UI/Custom/", ".ui", DOCUMENT_MARKUP },
    { "Common/", ".blockymodel", DOCUMENT_MODEL },
    { "Common/", ".blockyanim", DOCUMENT_ANIMATION },
    { "Common/", ".png", DOCUMENT_IMAGE },
    { "Common/", ".ogg", DOCUMENT_SOUND },
};

enum document_kind document_kind_of(const struct ruleset *rules, struct text path)
{
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        size_t length = strlen(places[i].folder);
        if (path.length > length && text_ends_in(path, places[i].ending) &&
            text_is((struct text){ path.data, length }, places[i].folder) &&
            (!kinds[places[i].kind].is_patch || rules->patch_rules == PATCH_RULES_MODS))
            return places[i].kind;
    }
    return DOCUMENT_OTHER;
}

bool document_is_patch(const struct document *document)
{
    return kinds[document->kind].is_patch;
}

enum document_appetite document_appetite(const struct ruleset *rules,
                                         const struct document *document)
{
    bool may_be_imported = rules->patch_rules == PATCH_RULES_MODS &&
                           document->kind == DOCUMENT_PLUGIN && !pack_is_the_game(document->pack);
    bool is_needed = kinds[document->kind].is_patch || may_be_imported ||
                     (rules->game_checks &&
                      (kinds[document->kind].answers_others || !pack_is_the_game(document->pack)));
    return is_needed ? kinds[document->kind].appetite : READS_NOTHING;
}

struct text role_key_of(struct text path)
{
    struct text name = text_last_step(path);
    if (name.data[0] == '!')
        return NO_TEXT;
    name.length -= strlen(".json");
    return text_starts_with(name, TEXT(ROLE_STORE "-")) ? text_from(name, strlen(ROLE_STORE "-"))
                                                        : name;
}

static void document_clear(void *object)
{
    struct document *document = object;
    shared_unref(document->pack);
    free(document->path);
    json_document_clear(&document->json);
    shared_unref(document->content);
    shared_unref(document->bytes);
    shared_unref(document->hash);
    shared_list_clear(&document->problems);
    shared_list_clear(&document->declarations);
}

struct document *document_new(const struct blob *pack, const char *file, struct text path,
                              enum document_kind kind)
{
    struct document *document = item_new(sizeof *document, text_of(file), document_clear);
    document->pack = shared_ref(pack);
    document->path = text_copy(path);
    document->kind = kind;
    document_declare(document, NAME_PATH, path);
    struct text role = kind == DOCUMENT_ROLE ? role_key_of(path) : NO_TEXT;
    if (role.data)
        document_declare(document, NAME_ROLE, role);
    return document;
}

void document_remember(struct document *document, struct text bytes)
{
    if (kinds[document->kind].is_media) {
        struct content_hash hash = hash_content(bytes);
        document->hash = blob_new(content_hash_text(&hash));
    } else {
        document->bytes = blob_new(bytes);
    }
}

static void declaration_clear(void *object)
{
    shared_unref(((struct declaration *)object)->name);
}

void document_declare(struct document *document, enum name_space space, struct text spelling)
{
    struct buffer text = { 0 };
    buffer_add(&text, document->item.name);
    buffer_add_char(&text, '\0');
    buffer_add(&text, spelling);
    struct declaration *declaration =
        item_new(sizeof *declaration, buffer_text(&text), declaration_clear);
    declaration->document = document;
    declaration->space = space;
    declaration->spelling = declaration->item.name.data + document->item.name.length + 1;
    text.length = 0;
    name_write(&text, (struct name){ .space = space, .text = spelling });
    declaration->name = item_new(sizeof(struct item), buffer_text(&text), NULL);
    list_add(&document->declarations, declaration);
    buffer_clear(&text);
}

struct place document_place(const struct document *document, struct position position)
{
    return (struct place){ document->pack->data, document->item.name.data, position };
}

void foreign_json_decode(struct document *document, const struct ruleset *rules, struct text bytes)
{
    struct json_dialect dialect = { .max_depth = rules->limits.nesting, .accepts_any_value = true };
    json_decode(bytes, dialect, document_place(document, (struct position){ 0 }), &document->json,
                &document->problems);
    list_each (problem, &document->problems)
        (*problem)->severity = SEVERITY_WARNING;
}
