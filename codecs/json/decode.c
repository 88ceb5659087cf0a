#include "codecs/json/decode.h"

#include "codecs/base/encoding.h"
#include "codecs/json/minify.h"
#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/stages.h"

struct decoder {
    struct json_dialect dialect;
    struct place place;
    problem_list *problems;
};

static struct place place_at(const struct decoder *decoder, struct position position)
{
    return (struct place){ decoder->place.pack, decoder->place.file, position };
}

static void warn_if_seen(const struct decoder *decoder, enum problem_code code,
                         struct position position, const char *message)
{
    if (position.line)
        list_add(decoder->problems, problem_new(code, place_at(decoder, position), "%s", message));
}

static void warn_of_liberties(const struct decoder *decoder, const struct minified *minified,
                              bool converted)
{
    warn_if_seen(decoder, PROBLEM_TRAILING_TEXT, minified->trailing_text,
                 "the object has ended, so the text from here on is ignored");
    warn_if_seen(decoder, PROBLEM_NUMBER_ROUNDED, minified->huge_integer,
                 "this integer does not fit in 64 bits, so it is served as the nearest double");
    if (!decoder->dialect.warn_if_game_rejects)
        return;
    if (!decoder->dialect.game_takes_comments)
        warn_if_seen(decoder, PROBLEM_JSON_DIALECT, minified->comment,
                     "the game rejects comments; use a \"$Comment\" member");
    warn_if_seen(decoder, PROBLEM_JSON_DIALECT, minified->trailing_comma,
                 "the game rejects a trailing comma");
    warn_if_seen(decoder, PROBLEM_JSON_DIALECT, (struct position){ converted, 1 },
                 "the game reads only UTF-8; save this file as UTF-8");
}

static struct problem *parse(const struct decoder *decoder, struct text text,
                             const struct minified *minified, struct json_document *out)
{
    struct text json = buffer_text(&minified->json);
    struct buffer canonical = { 0 };
    struct json_parse_error error;
    buffer_reserve(&canonical, json.length);
    enum json_parse_result result = json_canonicalize(json, false, &canonical, &error);
    bool has_duplicates = result == JSON_HAS_DUPLICATES;
    if (has_duplicates)
        result = json_canonicalize(json, true, &canonical, &error);

    struct problem *cause = NULL;
    if (result != JSON_PARSED) {
        cause = json_explain_error(text, result, &error, decoder->place);
    } else if (!is_json_object(json) && !decoder->dialect.accepts_any_value) {
        struct minified first = { 0 };
        json_minify(text, SIZE_MAX, 1, &first);
        cause = problem_new(PROBLEM_SYNTAX, place_at(decoder, first.last.position),
                            "the file must hold one object, { ... }, but holds %s",
                            json_kind_name(json));
        minified_clear(&first);
    } else if (has_duplicates) {
        json_drop_duplicates(minified, decoder->place, out, decoder->problems);
    } else {
        *out = json_document_new(buffer_text(&canonical), buffer_text(&minified->layout));
    }
    buffer_clear(&canonical);
    return cause;
}

bool json_decode_thoroughly(struct text bytes, struct json_dialect dialect, struct place place,
                            struct json_document *out, problem_list *problems)
{
    struct decoder decoder = { dialect, place, problems };
    struct unicode_text unicode = { 0 };
    struct minified minified = { 0 };
    struct problem *cause = NULL;

    if (!encoding_decode(bytes, &unicode)) {
        cause = problem_new(PROBLEM_ENCODING, place_at(&decoder, unicode.fault), "%s",
                            unicode.complaint);
        goto out;
    }
    json_minify(unicode.text, dialect.max_depth, SIZE_MAX, &minified);
    if (minified.too_deep.line)
        cause = problem_new(PROBLEM_LIMIT, place_at(&decoder, minified.too_deep),
                            "nested deeper than %zu levels (limits.nesting)", dialect.max_depth);
    else
        cause = parse(&decoder, unicode.text, &minified, out);
    if (!cause)
        warn_of_liberties(&decoder, &minified, unicode.converted.data != NULL);
out:
    if (cause)
        list_add(problems, cause);
    minified_clear(&minified);
    buffer_clear(&unicode.converted);
    return !cause;
}

bool json_decode(struct text bytes, struct json_dialect dialect, struct place place,
                 struct json_document *out, problem_list *problems)
{
    return json_read_plain(bytes, dialect.max_depth, out) ||
           json_decode_thoroughly(bytes, dialect, place, out, problems);
}

bool json_decode_stored(struct text bytes, struct json_document *out)
{
    struct text json = text_cut(&bytes, '\0');
    problem_list problems = { 0 };
    bool ok = json_decode(json, (struct json_dialect){ .max_depth = MAX_STORED_DEPTH },
                          (struct place){ 0 }, out, &problems);
    if (ok && text_equal(blob_text(out->json), json) && json_layout_fits(json, bytes)) {
        json_document_clear(out);
        *out = json_document_new(json, bytes);
    }
    shared_list_clear(&problems);
    return ok;
}
