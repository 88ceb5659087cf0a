/* An object that has one member twice keeps the last, as the game does, but the first `Parent` and
 * the first `Type`. jansson would pick silently, and the layout would no longer fit its result. */
#include "codecs/json/members.h"
#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/stages.h"
#include "codecs/json/write.h"

enum {
    MAX_WARNINGS = 20
};

struct rewrite {
    struct json_document from;
    struct json_mark mark;
    json_entry_list entries;
    struct buffer json;
    struct buffer layout;
    struct position last;
    struct place place;
    problem_list *problems;
    size_t warnings;
};

/* Token by token, so that "\u0041" and "A" become one name and the layout still fits. */
static struct json_document canonical_tokens(const struct minified *minified)
{
    struct text json = buffer_text(&minified->json);
    struct buffer out = { 0 };
    for (const char *at = json.data; at < text_end(json);) {
        struct text token = text_between(at, json_token_end(at, text_end(json)));
        if (!json_layout_covers(*at) || *at == '{' || *at == '[')
            buffer_add(&out, token);
        else
            json_canonicalize(token, false, &out, NULL);
        at = text_end(token);
    }
    struct json_document document =
        json_document_new(buffer_text(&out), buffer_text(&minified->layout));
    buffer_clear(&out);
    return document;
}

static bool first_wins(struct text name)
{
    return text_equal(name, TEXT("Parent")) || text_equal(name, TEXT("Type"));
}

/* Leaves one entry of each name: the one that is used. */
static void keep_winners(struct json_members *members)
{
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++) {
        struct json_entry entry = *json_members_at(*members, i);
        if (!kept || !text_equal(json_members_at(*members, kept - 1)->name, entry.name))
            *json_members_at(*members, kept++) = entry;
        else if (!first_wins(entry.name))
            *json_members_at(*members, kept - 1) = entry;
    }
    members->count = kept;
}

static void keep_position(struct rewrite *rewrite, const char *token)
{
    json_layout_add(&rewrite->layout, &rewrite->last,
                    json_locate(&rewrite->from, &rewrite->mark, token));
}

static void warn(struct rewrite *rewrite, struct text name)
{
    if (rewrite->warnings++ >= MAX_WARNINGS)
        return;
    rewrite->place.position = json_locate(&rewrite->from, &rewrite->mark, name.data - 1);
    list_add(
        rewrite->problems,
        problem_new(PROBLEM_DUPLICATE_MEMBER, rewrite->place,
                    "\"%.*s\" is given more than once; this one is ignored, and the %s is used",
                    TEXT_SHOWN(name), first_wins(name) ? "first" : "last"));
}

static void rewrite_value(struct rewrite *rewrite, struct text value)
{
    keep_position(rewrite, value.data);
    if (!is_json_object(value) && !is_json_array(value)) {
        buffer_add(&rewrite->json, value);
        return;
    }
    struct json_members members =
        json_members_push(&rewrite->entries, is_json_object(value) ? value : NO_TEXT);
    keep_winners(&members);
    buffer_add_char(&rewrite->json, value.data[0]);
    for (struct json_cursor part = json_enter(value); json_step(&part);) {
        if (!part.in_object) {
            json_put(&rewrite->json, NULL);
        } else if (json_members_find(members, part.name)->value.data == part.value.data) {
            keep_position(rewrite, part.name.data - 1);
            json_put_escaped(&rewrite->json, part.name);
        } else {
            warn(rewrite, part.name);
            continue;
        }
        rewrite_value(rewrite, part.value);
    }
    buffer_add_char(&rewrite->json, value.data[value.length - 1]);
    json_members_pop(members);
}

void json_drop_duplicates(const struct minified *minified, struct place place,
                          struct json_document *out, problem_list *problems)
{
    struct rewrite rewrite = {
        .from = canonical_tokens(minified),
        .place = place,
        .problems = problems,
    };
    rewrite_value(&rewrite, blob_text(rewrite.from.json));
    *out = json_document_new(buffer_text(&rewrite.json), buffer_text(&rewrite.layout));
    json_document_clear(&rewrite.from);
    list_clear(&rewrite.entries);
    buffer_clear(&rewrite.json);
    buffer_clear(&rewrite.layout);
}
