#include "store/editor/completion/completion_parts.h"

#include "codecs/asset/operators.h"
#include "codecs/json/write.h"

static bool is_quoted(const struct caret *caret)
{
    return caret->token == CARET_STRING || caret->token == CARET_OPEN_STRING;
}

static bool is_in_identifier(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_';
}

static bool is_in_expression(const struct focus *focus)
{
    return focus->subject.is_role && focus->caret.kind == CARET_VALUE && is_quoted(&focus->caret) &&
           text_equal(focus_outer_name(focus, 0), TEXT("Compute"));
}

/* The part of the prefix that an offer continues. */
static struct text find_typed(const struct focus *focus)
{
    struct text prefix = focus->caret.prefix;
    size_t start = is_in_expression(focus) ? prefix.length : 0;
    while (start && is_in_identifier(prefix.data[start - 1]))
        start--;
    return text_from(prefix, start);
}

/* `after` is what the token has after the caret. */
static struct text find_tail(const struct focus *focus, struct text after)
{
    if (is_in_expression(focus)) {
        while (after.length && is_in_identifier(after.data[0]))
            after = text_from(after, 1);
        return after;
    }
    if (focus->caret.kind == CARET_NAME && focus->subject.dialect == DIALECT_PATCHLY) {
        struct text name = after;
        patch_take_operator(&name);
        return text_from(after, name.length);
    }
    const struct field_rule *rule = field_match_role(focus->value.rules, TEXT("\"\""));
    const char *end = focus->caret.kind == CARET_VALUE && rule && rule->up_to &&
                              focus->caret.token == CARET_STRING
                          ? text_find(after, text_of(rule->up_to))
                          : NULL;
    return end ? text_between(end, text_end(after)) : NO_TEXT;
}

struct completion completion_new(const struct workspace *workspace, const char *file,
                                 struct text text, size_t offset)
{
    struct focus *focus = focus_new(workspace->registry, file, text, offset);
    const struct caret *caret = &focus->caret;
    struct completion completion = {
        .workspace = workspace, .file = file, .focus = focus, .span = caret->span
    };
    if (!caret->levels.count || !focus->subject.pack || caret->token == CARET_BRACKET ||
        (is_quoted(caret) && offset == caret->span.start))
        return completion;
    struct text prefix = find_typed(focus);
    completion.span.start = (size_t)(prefix.data - text.data);
    if (caret->lack_offset < completion.span.start) {
        completion.mend = caret->lacks_before;
        completion.mend_offset = caret->lack_offset;
    }
    completion.tail =
        find_tail(focus, text_between(text_end(caret->prefix), text.data + caret->span.end -
                                                                   (caret->token == CARET_STRING)));
    struct buffer typed = { 0 };
    caret_unescape(&typed, prefix);
    completion.offers = offers_new(buffer_text(&typed));
    buffer_clear(&typed);
    if (caret->kind == CARET_NAME)
        offer_members(&completion);
    else
        offer_values(&completion);
    offers_settle(&completion.offers);
    return completion;
}

void completion_clear(struct completion *completion)
{
    offers_clear(&completion->offers);
    focus_free(completion->focus);
}

static struct span write_placeholder(struct buffer *out, unsigned kinds)
{
    static const struct {
        unsigned kinds;
        const char *before;
        const char *inside;
        const char *after;
    } blanks[] = { { KIND_STRING, "\"", "", "\"" },   { KIND_NUMBER, "", "0", "" },
                   { KIND_BOOLEAN, "", "false", "" }, { KIND_ARRAY, "[", "", "]" },
                   { KIND_OBJECT, "{", "", "}" },     { 0, "", "null", "" } };
    size_t i = 0;
    while (blanks[i].kinds && !(blanks[i].kinds & kinds))
        i++;
    buffer_format(out, ": %s", blanks[i].before);
    struct span inside = { out->length, out->length + strlen(blanks[i].inside) };
    buffer_format(out, "%s%s", blanks[i].inside, blanks[i].after);
    return inside;
}

struct span completion_write(struct buffer *out, const struct completion *completion,
                             const struct offer *offer)
{
    const struct caret *caret = &completion->focus->caret;
    struct span placeholder = { 0 };
    if (caret->lacks_before && !completion->mend)
        buffer_format(out, "%c ", caret->lacks_before);
    if (offer->kind == OFFER_LITERAL) {
        buffer_add_string(out, offer->label);
    } else {
        buffer_add_string(out, is_quoted(caret) ? "" : "\"");
        json_escape(out, text_of(offer->label));
        buffer_add(out, completion->tail);
        buffer_add_char(out, '"');
    }
    if (caret->kind == CARET_NAME && !caret->has_colon) {
        /* Then only the colon is missing. */
        if (focus_level(completion->focus)->own.value.data) {
            buffer_add_char(out, ':');
            return placeholder;
        }
        placeholder = write_placeholder(out, offer->value_kinds);
    }
    if (caret->lacks_comma_after)
        buffer_add_char(out, ',');
    return placeholder;
}

static void put_part(struct buffer *json, const char *name, struct text text, size_t start,
                     size_t end)
{
    json_put(json, name);
    json_write_string(json,
                      start < end ? text_between(text.data + start, text.data + end) : TEXT(""));
}

void completion_write_json(struct buffer *json, const struct completion *completion,
                           struct text text, size_t offset)
{
    struct span span = completion->span;
    size_t start = completion->mend ? completion->mend_offset : span.start;
    struct buffer edit = { 0 };
    buffer_add_char(json, '{');
    put_part(json, "replaces_before", text, start, offset);
    put_part(json, "replaces_after", text, offset, span.end);
    json_put_bool(json, "truncated", completion->offers.is_cut);
    json_open(json, "offers", '[');
    list_each (offer, &completion->offers.best) {
        edit.length = 0;
        if (completion->mend)
            buffer_add_char(&edit, completion->mend);
        buffer_add(&edit, text_between(text.data + start, text.data + span.start));
        struct span blank = completion_write(&edit, completion, offer);
        blank = blank.end ? blank : (struct span){ edit.length, edit.length };
        json_open(json, NULL, '{');
        json_put_string(json, "label", offer->label);
        json_put_string(json, "detail", offer->detail);
        json_put_string(json, "documentation", offer->documentation);
        json_open(json, "inserts", '[');
        put_part(json, NULL, buffer_text(&edit), 0, blank.start);
        put_part(json, NULL, buffer_text(&edit), blank.start, blank.end);
        put_part(json, NULL, buffer_text(&edit), blank.end, edit.length);
        buffer_add_string(json, "]}");
    }
    buffer_add_string(json, "]}");
    buffer_clear(&edit);
}

struct text focus_outer_name(const struct focus *focus, size_t steps_out)
{
    for (size_t i = focus->steps.count; i--;)
        if (focus->steps.items[i].name.data && !steps_out--)
            return focus->steps.items[i].name;
    return TEXT("");
}
