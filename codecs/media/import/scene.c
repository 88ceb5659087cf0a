/* A scene as a file under Common/ or in a .hlasset. Its data are its YAML. */
#include "codecs/scene/scene.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/media/import/importers.h"

enum {
    MAX_DEPTH = 1024
};

static int64_t count_entities(struct text entries)
{
    int64_t count = 0;
    for (struct json_cursor entry = json_enter(entries); json_step(&entry);)
        count += 1 + count_entities(scene_entry_read(NULL, entry.value).children);
    return count;
}

static bool check_shape(struct decoding *decoding, const struct json_document *document)
{
    violation_list violations = { 0 };
    bool ok = true;
    scene_check(NULL, blob_text(document->json), &violations);
    list_each (violation, &violations) {
        if (!ok || problem_kinds[violation->code].severity != SEVERITY_ERROR)
            continue;
        struct position at = json_locate(document, &(struct json_mark){ 0 }, violation->at);
        ok = error_set(decoding->error, "line %u, column %u: this %s", at.line, at.column,
                       violation->message);
    }
    violations_clear(&violations);
    return ok;
}

bool decode_scene(struct decoding *decoding, media_product *product)
{
    struct json_dialect dialect = { .max_depth = MAX_DEPTH };
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    bool ok = scene_decode(decoding->bytes, dialect, (struct place){ 0 }, &document, &problems) &&
              check_shape(decoding, &document);
    list_each (problem, &problems)
        error_set(decoding->error, "line %u, column %u: %s", (*problem)->position.line,
                  (*problem)->position.column, (*problem)->message);
    if (ok) {
        struct buffer facts = { 0 };
        buffer_add_string(&facts, "{\"format\":\"hvescn\"");
        json_put_integer(&facts, "entities",
                         count_entities(scene_entities(blob_text(document.json))));
        product_add(product, "", MEDIA_SCENE, &facts, decoding->bytes);
    }
    json_document_clear(&document);
    shared_list_clear(&problems);
    return ok;
}
