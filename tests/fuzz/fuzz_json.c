/* A file's bytes: encodings, the minifier, duplicates, error messages and the shortcut. */
#include "codecs/json/decode.h"
#include "codecs/json/scan.h"
#include "codecs/json/stages.h"
#include "codecs/json/write.h"
#include "tests/fuzz/targets.h"

static const struct json_dialect dialect = { .max_depth = 16, .warn_if_game_rejects = true };

static void require_rising_positions(const struct json_document *document)
{
    struct text json = blob_text(document->json);
    struct json_mark mark = { 0 };
    struct position last = { 0 };
    for (const char *at = json.data; at < text_end(json); at = json_token_end(at, text_end(json))) {
        if (!json_layout_covers(*at))
            continue;
        struct position position = json_locate(document, &mark, at);
        REQUIRE(position.line > last.line ||
                (position.line == last.line && position.column > last.column));
        last = position;
    }
}

static void require_round_trip(struct text json)
{
    struct buffer styled = { 0 };
    struct json_document again = { 0 };
    problem_list problems = { 0 };
    json_write_styled(&styled, json, &(struct json_style){ TEXT("\t"), TEXT("\r\n"), TEXT(" ") },
                      SIZE_MAX);
    REQUIRE(json_decode(buffer_text(&styled), dialect, (struct place){ 0 }, &again, &problems));
    REQUIRE(!problems.count && text_equal(blob_text(again.json), json));
    json_document_clear(&again);
    buffer_clear(&styled);
}

void fuzz_json(struct text input)
{
    struct json_document thorough = { 0 };
    struct json_document plain = { 0 };
    problem_list problems = { 0 };
    if (json_decode_thoroughly(input, dialect, (struct place){ 0 }, &thorough, &problems)) {
        require_canonical(blob_text(thorough.json));
        require_rising_positions(&thorough);
        require_round_trip(blob_text(thorough.json));
    } else {
        REQUIRE(problems.count && problems.items[problems.count - 1]->position.line);
    }
    if (json_read_plain(input, dialect.max_depth, &plain))
        REQUIRE(!problems.count && json_documents_equal(&plain, &thorough));
    json_document_clear(&thorough);
    json_document_clear(&plain);
    shared_list_clear(&problems);
}
